#include "onnx/graph.h"

#include <onnxruntime_c_api.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

/* The oldest interface that has what is used here, so that any later runtime serves. */
enum { API_VERSION = 11 };

/* In the order of mr_element. */
static const ONNXTensorElementDataType ELEMENTS[] = {
    ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32,
    ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8};

/* These last as long as the process. */
static const OrtApi *ort;
static OrtEnv *environment;
static OrtSessionOptions *options;
static OrtMemoryInfo *memory;
static OrtAllocator *allocator;

static mr_status status_of(OrtStatus *status) {
  if (!status) return MR_OK;
  mr_set_message("%s", ort->GetErrorMessage(status));
  ort->ReleaseStatus(status);
  return MR_EDATA;
}

#define ORT_TRY(call) MR_TRY(status_of(ort->call))

const char *mr_onnx_version(void) { return OrtGetApiBase()->GetVersionString(); }

static mr_status start_runtime(void) {
  ort = OrtGetApiBase()->GetApi(API_VERSION);
  if (!ort) return mr_fail(MR_ESYSTEM, "ONNX Runtime %s is too old", mr_onnx_version());
  ORT_TRY(CreateEnv(ORT_LOGGING_LEVEL_FATAL, "moonreel", &environment));
  ORT_TRY(DisableTelemetryEvents(environment));
  ORT_TRY(CreateSessionOptions(&options));
  ORT_TRY(SetIntraOpNumThreads(options, 1));
  ORT_TRY(SetSessionGraphOptimizationLevel(options, ORT_ENABLE_ALL));
  ORT_TRY(CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &memory));
  return status_of(ort->GetAllocatorWithDefaultOptions(&allocator));
}

mr_status mr_graph_open(const char *path, mr_graph **out) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  mr_status status = allocator ? MR_OK : start_runtime();
  pthread_mutex_unlock(&lock);
  MR_TRY(status);
  return status_of(ort->CreateSession(environment, path, options, out));
}

void mr_graph_close(mr_graph *graph) {
  if (graph) ort->ReleaseSession(graph);
}

mr_status mr_graph_count_ports(const mr_graph *graph, bool outputs, size_t *count) {
  return status_of(
      (outputs ? ort->SessionGetOutputCount : ort->SessionGetInputCount)(graph, count));
}

static void release_type(OrtTypeInfo **type) {
  if (*type) ort->ReleaseTypeInfo(*type);
}
#define SCOPED_TYPE __attribute__((cleanup(release_type))) OrtTypeInfo

static mr_status describe(const OrtTypeInfo *type, mr_port *port) {
  const OrtTensorTypeAndShapeInfo *tensor = NULL;
  port->element = MR_OTHER_ELEMENTS;
  port->shape.rank = 0;
  if (type) ORT_TRY(CastTypeInfoToTensorInfo(type, &tensor));
  if (!tensor) return MR_OK;
  size_t rank;
  ONNXTensorElementDataType element;
  ORT_TRY(GetTensorElementType(tensor, &element));
  ORT_TRY(GetDimensionsCount(tensor, &rank));
  if (rank > MR_MOST_AXES) return MR_OK;
  for (mr_element e = MR_FLOATS; e < MR_OTHER_ELEMENTS; e++)
    if (ELEMENTS[e] == element) port->element = e;
  port->shape.rank = rank;
  return status_of(ort->GetDimensions(tensor, port->shape.sizes, rank));
}

mr_status mr_graph_port(const mr_graph *graph, bool output, size_t index, mr_port *port) {
  char *name;
  MR_TRY(status_of((output ? ort->SessionGetOutputName
                           : ort->SessionGetInputName)(graph, index, allocator, &name)));
  snprintf(port->name, sizeof port->name, "%s", name);
  allocator->Free(allocator, name);
  SCOPED_TYPE *type = NULL;
  MR_TRY(status_of((output ? ort->SessionGetOutputTypeInfo
                           : ort->SessionGetInputTypeInfo)(graph, index, &type)));
  return describe(type, port);
}

typedef struct {
  OrtValue *inputs[MR_MOST_FEEDS], *output;
  int64_t *widened[MR_MOST_FEEDS];
} tensors;

static void release_tensors(tensors *held) {
  for (size_t i = 0; i < MR_MOST_FEEDS; i++) {
    if (held->inputs[i]) ort->ReleaseValue(held->inputs[i]);
    free(held->widened[i]);
  }
  if (held->output) ort->ReleaseValue(held->output);
}

/* The tensor borrows the values. The runtime refuses a shape that needs more of them. */
static mr_status wrap(const mr_feed *feed, int64_t **widened, OrtValue **tensor) {
  void *data = feed->values.data;
  size_t bytes = mr_matrix_bytes(feed->values), count = feed->values.rows * feed->values.cols;
  if (feed->element == MR_LONGS) {
    data = *widened = mr_allocate(count, sizeof **widened);
    if (!data) return mr_out_of_memory();
    for (size_t i = 0; i < count; i++) (*widened)[i] = ((const int32_t *)feed->values.data)[i];
    bytes = count * sizeof **widened;
  }
  return status_of(ort->CreateTensorWithDataAsOrtValue(
      memory, data, bytes, feed->shape.sizes, feed->shape.rank, ELEMENTS[feed->element], tensor));
}

static mr_status copy_output(OrtValue *tensor, mr_batch *batch) {
  SCOPED_TYPE *type = NULL;
  mr_port port;
  ORT_TRY(GetTypeInfo(tensor, &type));
  MR_TRY(describe(type, &port));
  if (port.element != MR_FLOATS) return mr_fail(MR_EDATA, "the output is not 32-bit floats");
  size_t item = 1;
  for (size_t axis = 1; axis < port.shape.rank; axis++) item *= (size_t)port.shape.sizes[axis];
  if (port.shape.rank == 0 || (size_t)port.shape.sizes[0] != batch->out.rows ||
      item < batch->out.cols)
    return mr_fail(MR_EDATA, "the output does not hold %zu x %zu values", batch->out.rows,
                   batch->out.cols);
  batch->shape = port.shape;
  float *values;
  ORT_TRY(GetTensorMutableData(tensor, (void **)&values));
  for (size_t row = 0; row < batch->out.rows; row++)
    memcpy(mr_row(batch->out, row), values + row * item, mr_row_bytes(batch->out));
  return MR_OK;
}

typedef struct {
  mr_graph *graph;
  const char *output;
  mr_batch *batches;
} job;

static mr_status run_batch(void *context, size_t index, size_t worker) {
  (void)worker;
  const job *work = context;
  mr_batch *batch = work->batches + index;
  __attribute__((cleanup(release_tensors))) tensors held = {0};
  const char *names[MR_MOST_FEEDS];
  for (size_t i = 0; i < batch->feed_count; i++) {
    names[i] = batch->feeds[i].name;
    MR_TRY(wrap(batch->feeds + i, held.widened + i, held.inputs + i));
  }
  ORT_TRY(Run(work->graph, NULL, names, (const OrtValue *const *)held.inputs, batch->feed_count,
              &work->output, 1, &held.output));
  return copy_output(held.output, batch);
}

mr_status mr_graph_run(mr_graph *graph, const char *output, mr_batch *batches, size_t count) {
  return mr_parallel_for(count, run_batch, &(job){graph, output, batches});
}
