MODULES += audio
audio_DIRS := csrc/audio
audio_PACKAGES := libavformat libavcodec libavutil
audio_USES := media
