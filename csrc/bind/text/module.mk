MODULES += text
text_DIRS := csrc/text
text_PACKAGES := libutf8proc libxxhash
text_LIBS := -lstemmer
