MODULES += base
base_PACKAGES := zlib libxxhash
