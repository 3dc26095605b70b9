MODULES += models
models_DIRS := csrc/models
models_PACKAGES := libutf8proc
models_USES := media
