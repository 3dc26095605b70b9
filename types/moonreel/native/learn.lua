---@meta moonreel.native.learn

---Results are `f32` unless said otherwise. In scores, NaN means absent.
local learn = {}

---The matrix product; `f64` if `a` is.
---@param a moonreel.Matrix
---@param b moonreel.Matrix|number[][]
---@param opts? {transpose_a?: boolean, transpose_b?: boolean}
---@return moonreel.Matrix
function learn.product(a, b, opts) end

---Statistics of each column.
---@param values moonreel.Matrix
---@return {mean: number[], deviation: number[], lowest: number[], highest: number[]}
function learn.summarise(values) end

---x * scale + offset, by column.
---@param values moonreel.Matrix
---@param scales number[]|moonreel.Matrix
---@param offsets number[]|moonreel.Matrix
---@return moonreel.Matrix
function learn.affine(values, scales, offsets) end

---1 / (1 + exp(a * x + b)), by column.
---@param values moonreel.Matrix
---@param a number[]
---@param b number[]
---@return moonreel.Matrix
function learn.sigmoid(values, a, b) end

---Merges matrices of one shape, element by element, over the values that are present.
---@param parts moonreel.Matrix[]
---@param rule "mean"|"max"|"min"|"product"|"first"
---@return moonreel.Matrix
function learn.merge(parts, rule) end

---A matrix made of pieces, each put at its rows and columns (default: all). Later pieces win.
---@param rows integer
---@param cols integer
---@param pieces {values: moonreel.Matrix, rows?: moonreel.Indices, cols?: moonreel.Indices}[]
---@param background? number Default NaN.
---@return moonreel.Matrix
function learn.assemble(rows, cols, pieces, background) end

---Turns each column of values in [0, 1] into `count` indicator columns.
---@param values moonreel.Matrix
---@param count integer
---@return moonreel.Matrix
function learn.bins(values, count) end

---The numbers of the rows that hold anything but zeros, as an `i32` column.
---@param values moonreel.Matrix
---@return moonreel.Matrix
function learn.nonzero_rows(values) end

---Between every row of `a` and every row of `b`, which defaults to `a`.
---@param a moonreel.Matrix
---@param b? moonreel.Matrix
---@return moonreel.Matrix
function learn.dot_products(a, b) end

---@param a moonreel.Matrix
---@param b? moonreel.Matrix
---@return moonreel.Matrix
function learn.squared_distances(a, b) end

---@param a moonreel.Matrix
---@param b? moonreel.Matrix
---@return moonreel.Matrix
function learn.intersections(a, b) end

---The earth mover's distance between rows of clusters, each a weight and `coordinates` numbers.
---@param a moonreel.Matrix
---@param b? moonreel.Matrix
---@param coordinates integer
---@return moonreel.Matrix
function learn.emd(a, b, coordinates) end

---The weighted sum of matrices of one shape, or its exponential, at the given rows and columns.
---@param parts moonreel.Matrix[]
---@param weights number[]
---@param opts? {rows?: moonreel.Indices, cols?: moonreel.Indices, exponential?: boolean}
---@return moonreel.Matrix
function learn.blend(parts, weights, opts) end

---LIBSVM's solution for each column of labels, each at its own cost.
---@param kernel moonreel.Matrix
---@param labels moonreel.Matrix
---@param costs number[]
---@param opts? {balanced?: boolean, tolerance?: number}
---@return moonreel.Matrix coefficients Shaped like the labels.
---@return number[] biases
function learn.svm_train(kernel, labels, costs, opts) end

---Held-out decision values: a matrix shaped like the labels for each ascending cost, stacked.
---@param kernel moonreel.Matrix
---@param labels moonreel.Matrix
---@param folds moonreel.Matrix
---@param costs number[]
---@param opts? {balanced?: boolean, tolerance?: number}
---@return moonreel.Matrix
function learn.svm_validate(kernel, labels, folds, costs, opts) end

---The average precision of each column; NaN without a scored positive.
---@param scores moonreel.Matrix
---@param labels moonreel.Matrix
---@return number[]
function learn.ap(scores, labels) end

---Platt's sigmoid for each column of held-out decision values.
---@param scores moonreel.Matrix
---@param labels moonreel.Matrix
---@return number[] a Always negative.
---@return number[] b
function learn.platt(scores, labels) end

---SR-KDA's coefficients (`f64`), shaped like the labels. With `groups`, gives instead the score of
---each example had its group been left out.
---@param kernel moonreel.Matrix
---@param labels moonreel.Matrix
---@param delta number
---@param groups? moonreel.Matrix|integer[]
---@return moonreel.Matrix
function learn.srkda(kernel, labels, delta, groups) end

---All `f64`, with a column for each concept.
---@class moonreel.MkfdaSolution
---@field coefficients moonreel.Matrix A row for each example.
---@field weights moonreel.Matrix A row for each kernel, as centred and scaled.
---@field multipliers moonreel.Matrix The same for the kernels as given.
---@field bias moonreel.Matrix
---@field gaps moonreel.Matrix Bounds on the objective's relative distance from its minimum.

---Trains MK-FDA.
---@param kernels moonreel.Matrix[]
---@param labels moonreel.Matrix
---@param opts? {p?: number, lambda?: number, tolerance?: number}
---@return moonreel.MkfdaSolution
function learn.mkfda(kernels, labels, opts) end

---Kernel principal axes (`f64`), for rows of kernel values.
---@param kernel moonreel.Matrix
---@return moonreel.Matrix mean
---@return moonreel.Matrix axes
---@return number[] variances
function learn.kernel_basis(kernel) end

---Principal axes (`f64`) of rows. With the kernel between `landmarks`, rows are kernel values
---against those, and the axes are Nystrom's.
---@param rows moonreel.Matrix
---@param landmarks? moonreel.Matrix
---@return moonreel.Matrix mean
---@return moonreel.Matrix axes
---@return number[] variances
function learn.linear_basis(rows, landmarks) end

---The `f64` coordinates of rows on principal axes.
---@param rows moonreel.Matrix
---@param mean moonreel.Matrix
---@param axes moonreel.Matrix
---@return moonreel.Matrix
function learn.project(rows, mean, axes) end

---The leading eigenpairs of diag(diagonal) + vv'.
---@param diagonal number[] Descending.
---@param v number[]
---@param count integer
---@return moonreel.Matrix values
---@return moonreel.Matrix vectors A row for each.
function learn.rank_one_eigen(diagonal, v, count) end

---Trains PCS3VM on principal coordinates. `dense` uses the reference eigen-solver.
---@param coordinates moonreel.Matrix
---@param products moonreel.Matrix Their dot products.
---@param variances number[]
---@param labels moonreel.Matrix
---@param opts? {dims?: integer, rho?: number, cost?: number, rounds?: integer, dense?: boolean}
---@return moonreel.Matrix directions A row for each concept.
---@return {bias: number, objective: number, bound: number, rounds: number}[]
function learn.pcs3vm(coordinates, products, variances, labels, opts) end

---How often a balanced bootstrap draws each example, negated for negatives; `i32`.
---@param labels moonreel.Matrix
---@param samples integer
---@param seed integer
---@return moonreel.Matrix
function learn.rsbag_draw(labels, samples, seed) end

---A normalisation under which the mean squared distance between these rows is 1.
---@param rows moonreel.Matrix
---@param scaling "even"|"deviation"|"range"
---@param root? boolean
---@return {root: boolean, values: moonreel.Matrix}
function learn.rsbag_space(rows, scaling, root) end

---A base model for each column of draws, at its grid point or, given folds, at the best one.
---@param rows moonreel.Matrix
---@param draws moonreel.Matrix
---@param grid {spaces: table[]?, gammas: number[], ratios: number[], costs: number[]}
---@param points integer[]
---@param folds? moonreel.Matrix
---@return moonreel.BaseModel[]
---@return moonreel.Matrix ap For each column, at each point.
function learn.rsbag_train(rows, draws, grid, points, folds) end

---The summed scores of base models. A machine is a row: terms, gamma, bias, weight, output.
---@param part table With `space`, `support`, `machines`, `rows` and `coefficients`.
---@param queries moonreel.Matrix
---@param outputs integer
---@return moonreel.Matrix
function learn.rsbag_score(part, queries, outputs) end

---The base models whose sum validates best, taken in `order` or, with `combined`, best gain first.
---@param scores moonreel.Matrix A row for each base model.
---@param labels moonreel.Matrix|integer[]
---@param order integer[]
---@param combined boolean
---@return moonreel.Matrix
function learn.rsbag_select(scores, labels, order, combined) end

---Maps each feature to [0, 1] within each query, as `f64`.
---@param features moonreel.Matrix
---@param queries moonreel.Matrix
---@return moonreel.Matrix
function learn.scale_per_query(features, queries) end

---SVM-Rank's loss at some weights.
---@param features moonreel.Matrix
---@param grades moonreel.Matrix|number[]
---@param queries moonreel.Matrix|integer[]
---@param weights moonreel.Matrix|number[]
---@param opts? {per_query?: boolean}
---@return number loss
---@return moonreel.Matrix subgradient
function learn.svmrank_loss(features, grades, queries, weights, opts) end

---Trains SVM-Rank. The optimum is within `gap` of `objective`.
---@param features moonreel.Matrix
---@param grades moonreel.Matrix|number[]
---@param queries moonreel.Matrix|integer[]
---@param opts? {cost?: number, per_query?: boolean, tolerance?: number}
---@return moonreel.Matrix weights An `f64` column.
---@return number objective
---@return number gap
function learn.svmrank(features, grades, queries, opts) end

---Parses the texts of LETOR files into at least `width` columns.
---@param texts string[]
---@param paths string[] For messages.
---@param width? integer
---@return moonreel.Matrix features
---@return moonreel.Matrix grades
---@return string[] queries
---@return string[] comments
function learn.parse_letor(texts, paths, width) end

---Learns a compact embedding: the sample's mean, `axes` principal axes, and the scale to bytes.
---@param sample moonreel.Matrix
---@param root boolean Takes square roots first.
---@param axes integer With 0, every dimension is kept.
---@return moonreel.Matrix mean
---@return moonreel.Matrix axes
---@return number scale
function learn.compact_basis(sample, root, axes) end

---The `i8` codes of rows.
---@param rows moonreel.Matrix
---@param root boolean
---@param mean moonreel.Matrix
---@param axes moonreel.Matrix
---@param scale number
---@return moonreel.Matrix
function learn.compact_codes(rows, root, mean, axes, scale) end

---Trains a perceptron with sigmoid hidden layers and a softmax output.
---@param sizes integer[] The units of each layer, from the input to the classes.
---@param rows moonreel.Matrix|number[][]
---@param classes moonreel.Indices
---@param opts? {steps?: integer, batch?: integer, rate?: number, noise?: number, seed?: integer}
---@return moonreel.Matrix weights A column: each layer's inputs x outputs, then its biases.
function learn.perceptron_train(sizes, rows, classes, opts) end

---The log-probability of each class.
---@param sizes integer[]
---@param rows moonreel.Matrix|number[][]
---@param weights moonreel.Matrix|number[]
---@return moonreel.Matrix
function learn.perceptron_score(sizes, rows, weights) end

---Back-propagation of the mean cross-entropy.
---@param sizes integer[]
---@param rows moonreel.Matrix|number[][]
---@param weights moonreel.Matrix|number[]
---@param classes moonreel.Indices
---@return moonreel.Matrix gradient
---@return number loss
function learn.perceptron_gradient(sizes, rows, weights, classes) end

return learn
