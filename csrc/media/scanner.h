/* Scans files on background threads, ahead of a caller that is busy with the earlier ones. These
 * threads wait on the caller, which tasks of the compute pool must never do. */
#ifndef MR_MEDIA_SCANNER_H
#define MR_MEDIA_SCANNER_H

#include "media/scan.h"

typedef struct mr_scanner mr_scanner;

/* The jobs, with their paths and shots, must last until the scanner is closed. */
mr_status mr_open_scanner(const mr_scan_job *jobs, size_t count, mr_scan_options options,
                          mr_scanner **out);

/* Waits for the next event, in the order of the jobs, and moves it to the zeroed `event`. */
mr_status mr_next_event(mr_scanner *scanner, mr_event *event, bool *found);

void mr_close_scanner(mr_scanner *scanner);

#endif
