#include "terminal/tty.h"

#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { REPLY_TIMEOUT_MS = 500 };

static bool has_input(int milliseconds) {
  return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) > 0;
}

size_t mr_device_attributes(char *reply, size_t capacity) {
  struct termios usual;
  if (tcgetattr(STDIN_FILENO, &usual) != 0) return 0;
  struct termios silent = usual;
  silent.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  tcsetattr(STDIN_FILENO, TCSANOW, &silent);
  fputs("\033[c", stdout);
  fflush(stdout);
  size_t length = 0;
  while (length < capacity && has_input(REPLY_TIMEOUT_MS) &&
         read(STDIN_FILENO, reply + length, 1) == 1)
    if (reply[length++] == 'c' && memmem(reply, length, "\033[?", 3)) break;
  tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  return length;
}
