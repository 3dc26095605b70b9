MODULES += media
media_DIRS := csrc/media
media_PACKAGES := libavformat libavcodec libavutil libswscale libswresample libturbojpeg libexif
