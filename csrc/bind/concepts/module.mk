MODULES += concepts
concepts_DIRS := csrc/concepts
concepts_USES := learn codebook
