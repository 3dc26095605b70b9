#include "learn/perceptron.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "learn/blas.h"

enum { ROWS_A_TASK = 256 };

static size_t offset_of(const mr_perceptron *net, size_t layer) {
  size_t offset = 0;
  for (size_t i = 0; i < layer; i++) offset += (net->sizes[i] + 1) * net->sizes[i + 1];
  return offset;
}

size_t mr_perceptron_weight_count(const mr_perceptron *net) { return offset_of(net, net->layers); }

/* A layer's matrix within the weights, or within their gradient. The biases follow it. */
static mr_matrix layer_in(const mr_perceptron *net, float *values, size_t layer) {
  return (mr_matrix){values + offset_of(net, layer), net->sizes[layer], net->sizes[layer + 1],
                     MR_F32};
}

/* units[0] is the input. Returns the memory of the others, or NULL. */
static float *make_units(const mr_perceptron *net, mr_matrix input, mr_matrix *units) {
  size_t width = 0;
  for (size_t i = 1; i <= net->layers; i++) width += net->sizes[i];
  float *memory = mr_allocate(input.rows, width * sizeof *memory), *next = memory;
  units[0] = input;
  for (size_t i = 1; memory && i <= net->layers; next += input.rows * net->sizes[i++])
    units[i] = (mr_matrix){next, input.rows, net->sizes[i], MR_F32};
  return memory;
}

static void log_softmax(float *values, size_t count) {
  float highest = values[0], sum = 0;
  for (size_t k = 1; k < count; k++) highest = fmaxf(highest, values[k]);
  for (size_t k = 0; k < count; k++) sum += expf(values[k] - highest);
  for (size_t k = 0; k < count; k++) values[k] = values[k] - highest - logf(sum);
}

static mr_status forward(const mr_perceptron *net, const mr_matrix *units) {
  for (size_t layer = 0; layer < net->layers; layer++) {
    mr_matrix weights = layer_in(net, net->weights, layer), out = units[layer + 1];
    for (size_t row = 0; row < out.rows; row++)
      memcpy(mr_row(out, row), mr_row(weights, weights.rows), mr_row_bytes(out));
    MR_TRY(mr_gemm(units[layer], weights, (mr_product){.accumulate = true}, out));
    float *values = out.data;
    if (layer + 1 < net->layers)
      for (size_t i = 0; i < out.rows * out.cols; i++) values[i] = 1 / (1 + expf(-values[i]));
    else
      for (size_t row = 0; row < out.rows; row++) log_softmax(mr_row(out, row), out.cols);
  }
  return MR_OK;
}

typedef struct {
  const mr_perceptron *net;
  mr_matrix rows, out;
} scoring;

static mr_status score_some(void *context, size_t index, size_t worker) {
  (void)worker;
  const scoring *job = context;
  size_t first = index * ROWS_A_TASK, count = mr_min(ROWS_A_TASK, job->rows.rows - first);
  mr_matrix units[MR_MOST_LAYERS + 1];
  MR_SCOPED float *memory = make_units(job->net, mr_slice(job->rows, first, count), units);
  if (!memory) return mr_out_of_memory();
  units[job->net->layers] = mr_slice(job->out, first, count);
  return forward(job->net, units);
}

mr_status mr_perceptron_score(const mr_perceptron *net, mr_matrix rows, mr_matrix out) {
  scoring job = {net, rows, out};
  return mr_parallel_for(mr_ceil_div(rows.rows, ROWS_A_TASK), score_some, &job);
}

/* errors[i] is the loss's derivative by the sums that enter units[i]. */
static mr_status backward(const mr_perceptron *net, const mr_matrix *units, const mr_matrix *errors,
                          float *gradient) {
  for (size_t layer = net->layers; layer-- > 0;) {
    mr_matrix above = errors[layer + 1], slopes = layer_in(net, gradient, layer);
    MR_TRY(mr_gemm(units[layer], above, (mr_product){.transpose_a = true}, slopes));
    float *biases = memset(mr_row(slopes, slopes.rows), 0, mr_row_bytes(slopes));
    for (size_t row = 0; row < above.rows; row++) {
      const float *error = mr_row(above, row);
#pragma omp simd
      for (size_t k = 0; k < above.cols; k++) biases[k] += error[k];
    }
    if (layer == 0) break;
    mr_matrix weights = layer_in(net, net->weights, layer);
    MR_TRY(mr_gemm(above, weights, (mr_product){.transpose_b = true}, errors[layer]));
    float *error = errors[layer].data;
    const float *unit = units[layer].data;
#pragma omp simd
    for (size_t i = 0; i < above.rows * weights.rows; i++) error[i] *= unit[i] * (1 - unit[i]);
  }
  return MR_OK;
}

static mr_status differentiate(const mr_perceptron *net, const mr_matrix *units,
                               const mr_matrix *errors, const int32_t *classes, double *loss,
                               float *gradient) {
  MR_TRY(forward(net, units));
  mr_matrix output = units[net->layers];
  *loss = 0;
  for (size_t row = 0; row < output.rows; row++) {
    const float *logs = mr_row(output, row);
    float *error = mr_row(errors[net->layers], row);
    size_t truth = (size_t)classes[row] - 1;
    *loss -= logs[truth] / (double)output.rows;
    /* The floor keeps denormal numbers, which are slow, out of the products. */
    for (size_t k = 0; k < output.cols; k++)
      error[k] = (expf(fmaxf(logs[k], -30)) - (k == truth ? 1.0F : 0.0F)) / (float)output.rows;
  }
  return backward(net, units, errors, gradient);
}

mr_status mr_perceptron_gradient(const mr_perceptron *net, mr_matrix rows, const int32_t *classes,
                                 double *loss, float *gradient) {
  mr_matrix units[MR_MOST_LAYERS + 1], errors[MR_MOST_LAYERS + 1];
  MR_SCOPED float *unit_memory = make_units(net, rows, units);
  MR_SCOPED float *error_memory = make_units(net, rows, errors);
  if (!unit_memory || !error_memory) return mr_out_of_memory();
  return differentiate(net, units, errors, classes, loss, gradient);
}

/* Each sum starts with unit variance; the biases undo the mean of 1/2 that sigmoids put out. */
static void initialise(const mr_perceptron *net, mr_random *random) {
  for (size_t layer = 0; layer < net->layers; layer++) {
    mr_matrix weights = layer_in(net, net->weights, layer);
    float *values = weights.data, *biases = mr_row(weights, weights.rows);
    double deviation = (layer ? 4 : 1) / sqrt((double)weights.rows);
    memset(biases, 0, mr_row_bytes(weights));
    for (size_t i = 0; i < weights.rows * weights.cols; i++) {
      values[i] = (float)(deviation * mr_random_normal(random));
      if (layer) biases[i % weights.cols] -= values[i] / 2;
    }
  }
}

/* Class k's rows are order[starts[k - 1]] up to order[starts[k]]. */
static mr_status sort_by_class(const int32_t *classes, size_t count, size_t class_count,
                               size_t *starts, size_t *order) {
  for (size_t row = 0; row < count; row++) starts[classes[row] - 1]++;
  for (size_t k = 0; k < class_count; k++) {
    if (!starts[k]) return mr_fail(MR_EDATA, "class %zu has no example", k + 1);
    starts[k] += k ? starts[k - 1] : 0;
  }
  starts[class_count] = count;
  for (size_t row = count; row-- > 0;) order[--starts[classes[row] - 1]] = row;
  return MR_OK;
}

/* Uniform noise, at 16 random bits a value. */
static void copy_with_noise(const float *from, size_t count, float deviation, mr_random *random,
                            float *to) {
  float scale = deviation * sqrtf(3) / 32768;
  uint64_t bits = 0;
  for (size_t k = 0; k < count; k++, bits >>= 16) {
    if (k % 4 == 0) bits = mr_random_bits(random);
    to[k] = from[k] + scale * ((float)(int)(bits & 0xFFFF) - 32767.5F);
  }
}

/* Adam (Kingma and Ba, 2015). `state` is the gradient, its running mean and its mean square. */
static void descend(float *weights, float *state, size_t count, size_t step, float rate) {
  const float *gradient = state, first = 0.9F, second = 0.999F;
  float *mean = state + count, *square = mean + count, taken = (float)(step + 1);
  rate *= sqrtf(1 - powf(second, taken)) / (1 - powf(first, taken));
#pragma omp simd
  for (size_t i = 0; i < count; i++) {
    mean[i] = first * mean[i] + (1 - first) * gradient[i];
    square[i] = second * square[i] + (1 - second) * (gradient[i] * gradient[i] + 1e-16F);
    weights[i] -= rate * mean[i] / sqrtf(square[i]);
  }
}

mr_status mr_perceptron_train(const mr_perceptron *net, mr_matrix rows, const int32_t *classes,
                              mr_perceptron_options options) {
  size_t count = mr_perceptron_weight_count(net), class_count = net->sizes[net->layers];
  MR_SCOPED float *state = mr_allocate_zeroed(3 * count, sizeof *state);
  MR_SCOPED float *inputs = mr_allocate(options.batch, mr_row_bytes(rows));
  MR_SCOPED int32_t *truths = mr_allocate(options.batch, sizeof *truths);
  MR_SCOPED size_t *starts = mr_allocate_zeroed(class_count + 1 + rows.rows, sizeof *starts);
  mr_matrix batch = {inputs, options.batch, rows.cols, MR_F32};
  mr_matrix units[MR_MOST_LAYERS + 1], errors[MR_MOST_LAYERS + 1];
  MR_SCOPED float *unit_memory = make_units(net, batch, units);
  MR_SCOPED float *error_memory = make_units(net, batch, errors);
  if (!state || !inputs || !truths || !starts || !unit_memory || !error_memory)
    return mr_out_of_memory();
  size_t *order = starts + class_count + 1;
  MR_TRY(sort_by_class(classes, rows.rows, class_count, starts, order));
  mr_random random = mr_random_stream(options.seed, 0);
  initialise(net, &random);
  for (size_t step = 0; step < options.steps; step++) {
    MR_TRY(mr_check_interrupt());
    for (size_t i = 0; i < options.batch; i++) {
      size_t k = (step * options.batch + i) % class_count;
      size_t row = order[starts[k] + mr_random_below(&random, starts[k + 1] - starts[k])];
      copy_with_noise(mr_row(rows, row), rows.cols, options.noise, &random, mr_row(batch, i));
      truths[i] = classes[row];
    }
    double loss;
    MR_TRY(differentiate(net, units, errors, truths, &loss, state));
    descend(net->weights, state, count, step,
            options.rate * (1 - (float)step / (float)options.steps));
  }
  return MR_OK;
}
