MODULES += http
http_DIRS := csrc/http
http_PACKAGES := libmicrohttpd
