MODULES += eval
eval_DIRS := csrc/eval
eval_USES := rank
