/* A multi-layer perceptron: sigmoid hidden layers and a softmax output, trained on cross-entropy
 * by back-propagation. */
#ifndef MR_LEARN_PERCEPTRON_H
#define MR_LEARN_PERCEPTRON_H

#include "base/matrix.h"

enum { MR_MOST_LAYERS = 8 };

/* The weights are, layer after layer, an inputs x outputs matrix and then the biases. */
typedef struct {
  size_t layers;
  size_t sizes[MR_MOST_LAYERS + 1]; /* the input first, the classes last */
  float *weights;
} mr_perceptron;

size_t mr_perceptron_weight_count(const mr_perceptron *net);

/* The log-probability of each class for each f32 row. */
mr_status mr_perceptron_score(const mr_perceptron *net, mr_matrix rows, mr_matrix out);

/* The mean cross-entropy of rows whose classes count from 1, and its gradient. */
mr_status mr_perceptron_gradient(const mr_perceptron *net, mr_matrix rows, const int32_t *classes,
                                 double *loss, float *gradient);

typedef struct {
  size_t steps, batch;
  float rate;  /* Adam's at the start; it falls linearly to 0 */
  float noise; /* the deviation of what is added to each input */
  uint64_t seed;
} mr_perceptron_options;

/* Sets the weights. Batches draw equally from each class, which must all have rows. */
mr_status mr_perceptron_train(const mr_perceptron *net, mr_matrix rows, const int32_t *classes,
                              mr_perceptron_options options);

#endif
