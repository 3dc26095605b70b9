#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[MR_MESSAGE_SIZE];

void mr_set_message(const char *format, ...) {
  char text[MR_MESSAGE_SIZE]; /* the arguments may include the previous message */
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  memcpy(message, text, strlen(text) + 1);
}

const char *mr_message(void) { return message; }
