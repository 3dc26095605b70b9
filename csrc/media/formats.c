#include "media/formats.h"

#include <libavutil/avstring.h>
#include <string.h>

bool mr_is_listed(const char *word, const char *list) {
  return *word && av_match_name(word, list) > 0;
}

const char *mr_extension(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && !strchr(dot, '/') ? dot + 1 : "";
}

bool mr_has_media_extension(const char *path) {
  return mr_is_listed(mr_extension(path),
                      "3g2,3gp,264,265,asf,avi,divx,dv,f4v,flv,h264,h265,hevc,ivf,m2ts,m2v,m4v,"
                      "mjpeg,mjpg,mkv,mov,mp4,mpeg,mpg,mts,mxf,nut,ogv,qt,rm,rmvb,ts,vob,webm,wmv,"
                      "wtv,y4m,"
                      "apng,avif,bmp,dpx,exr,gif,heic,heif,j2k,jfif,jp2,jpe,jpeg,jpg,jxl,pam,pbm,"
                      "pgm,png,pnm,ppm,qoi,tif,tiff,webp,"
                      "aac,ac3,aif,aifc,aiff,amr,ape,au,caf,dts,eac3,flac,m4a,m4b,mka,mp2,mp3,oga,"
                      "ogg,opus,sph,spx,tta,w64,wav,wma,wv");
}

bool mr_is_image_format(const char *demuxer) {
  return mr_is_listed(demuxer, "bmp_pipe,dpx_pipe,exr_pipe,gif_pipe,j2k_pipe,jpeg_pipe,jpegls_pipe,"
                               "jpegxl_pipe,pam_pipe,pbm_pipe,pgm_pipe,png_pipe,ppm_pipe,qoi_pipe,"
                               "tiff_pipe,webp_pipe");
}

bool mr_is_stream_format(const char *demuxer) {
  return av_match_list(demuxer,
                       "apng,asf,av1,avi,dhav,dv,flv,gif,gxf,h263,h264,hevc,ivf,m4v,matroska,mjpeg,"
                       "mov,mpeg,mpegts,mpegvideo,mxf,nsv,nut,obu,ogg,rm,vc1,wtv,yuv4mpegpipe,"
                       "aac,ac3,aiff,amr,ape,au,caf,dts,eac3,flac,mp3,nistsphere,tta,w64,wav,wv",
                       ',') > 0;
}
