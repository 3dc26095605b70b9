/* How the core reports failure: a status, and a message kept for the failing thread. */
#ifndef MR_BASE_STATUS_H
#define MR_BASE_STATUS_H

typedef enum {
  MR_OK,
  MR_EARGUMENT, /* the caller passed a wrong shape, type or value */
  MR_EDATA,     /* a file or a data set cannot be used */
  MR_ESYSTEM,   /* the operating system or a library failed */
  MR_EMEMORY,
  MR_EINTERRUPTED,
} mr_status;

enum { MR_MESSAGE_SIZE = 1024 };

void mr_set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The message of this thread's latest failure. */
const char *mr_message(void);

/* Use as `return mr_fail(MR_EDATA, "%s: no video stream", path);`. */
#define mr_fail(status, ...) (mr_set_message(__VA_ARGS__), (status))
#define mr_out_of_memory() mr_fail(MR_EMEMORY, "not enough memory")

/* Returns from the calling function unless the call succeeds. */
#define MR_TRY(call)                                                                               \
  do {                                                                                             \
    mr_status tried_ = (call);                                                                     \
    if (tried_ != MR_OK) return tried_;                                                            \
  } while (0)

#endif
