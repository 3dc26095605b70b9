/* A network in ONNX Runtime. Each run takes one thread, and runs share the pool: that keeps every
 * core busy through the small operators too, and no result depends on the number of threads. */
#ifndef MR_ONNX_GRAPH_H
#define MR_ONNX_GRAPH_H

#include "base/matrix.h"

enum { MR_MOST_AXES = 8, MR_MOST_FEEDS = 8, MR_PORT_NAME_SIZE = 256 };

typedef struct {
  size_t rank;
  int64_t sizes[MR_MOST_AXES]; /* -1 where the graph leaves one free */
} mr_shape;

typedef enum { MR_FLOATS, MR_INTS, MR_LONGS, MR_BYTES, MR_OTHER_ELEMENTS } mr_element;

/* An input or an output. */
typedef struct {
  char name[MR_PORT_NAME_SIZE];
  mr_element element;
  mr_shape shape;
} mr_port;

typedef struct {
  const char *name;
  mr_element element;
  mr_shape shape;
  mr_matrix values; /* i32 for MR_LONGS too */
} mr_feed;

/* One run. Row i of `out` (f32) gets the first values of the output's item i. */
typedef struct {
  mr_feed feeds[MR_MOST_FEEDS];
  size_t feed_count;
  mr_matrix out;
  mr_shape shape; /* of the output, once it has run */
} mr_batch;

typedef struct OrtSession mr_graph;

const char *mr_onnx_version(void);

mr_status mr_graph_open(const char *path, mr_graph **out);
void mr_graph_close(mr_graph *graph);

mr_status mr_graph_count_ports(const mr_graph *graph, bool outputs, size_t *count);
mr_status mr_graph_port(const mr_graph *graph, bool output, size_t index, mr_port *port);

mr_status mr_graph_run(mr_graph *graph, const char *output, mr_batch *batches, size_t count);

#endif
