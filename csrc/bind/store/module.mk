MODULES += store
store_DIRS := csrc/nearest
store_PACKAGES := sqlite3
