MODULES += terminal
terminal_DIRS := csrc/terminal
terminal_PACKAGES := readline
