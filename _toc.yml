format: jb-book
root: book/index
parts:
  - caption: Finding your way
    chapters:
      - file: book/paths
      - file: book/gallery
      - file: book/glossary
  - caption: Foundations
    chapters:
      - file: book/parts/foundations
        title: Overview
      - file: book/foundations/limits
      - file: book/foundations/means
      - file: book/foundations/returns
      - file: book/foundations/fourier
      - file: book/foundations/filters
      - file: book/foundations/puzzles
  - caption: Probability
    chapters:
      - file: book/parts/probability
        title: Overview
      - file: book/probability/rules
      - file: book/probability/discrete
      - file: book/probability/continuous
      - file: book/probability/inequalities
      - file: book/probability/conjugate-priors
      - file: book/probability/information
  - caption: Linear algebra
    chapters:
      - file: book/parts/linalg
        title: Overview
      - file: book/linalg/vectors
      - file: book/linalg/matrices
      - file: book/linalg/decompositions
      - file: book/linalg/power-iteration
      - file: book/linalg/svd
      - file: book/linalg/pca
      - file: book/linalg/hits
      - file: book/linalg/pagerank
  - caption: Optimization
    chapters:
      - file: book/parts/optimization
        title: Overview
      - file: book/optimization/convexity
      - file: book/optimization/linear-programming
      - file: book/optimization/quadratic-programming
  - caption: Statistics
    chapters:
      - file: book/parts/stats
        title: Overview
      - file: book/stats/describing-data
      - file: book/stats/estimators
      - file: book/stats/likelihood
      - file: book/stats/significance-tests
      - file: book/stats/count-tests
      - file: book/stats/likelihood-ratio
      - file: book/stats/power
      - file: book/stats/smoothing-counts
      - file: book/stats/rfm
  - caption: Regression
    chapters:
      - file: book/parts/regression
        title: Overview
      - file: book/regression/least-squares
      - file: book/regression/errors
      - file: book/regression/information-criteria
      - file: book/regression/local-regression
      - file: book/regression/glm
  - caption: Classification
    chapters:
      - file: book/parts/classification
        title: Overview
      - file: book/classification/perceptron
      - file: book/classification/logistic-regression
      - file: book/classification/decision-trees
      - file: book/classification/neural-networks
  - caption: Bayesian learning
    chapters:
      - file: book/parts/bayes
        title: Overview
      - file: book/bayes/bayesian-learning
      - file: book/bayes/complete-data
      - file: book/bayes/mcmc
  - caption: Sparse linear models
    chapters:
      - file: book/parts/sparsity
        title: Overview
      - file: book/sparsity/regularization
      - file: book/sparsity/lasso-path
      - file: book/sparsity/coordinate-descent
      - file: book/sparsity/variable-selection
      - file: book/sparsity/structured-sparsity
  - caption: Kernel methods
    chapters:
      - file: book/parts/kernels
        title: Overview
      - file: book/kernels/kernel-functions
      - file: book/kernels/kernel-machines
      - file: book/kernels/kernel-trick
      - file: book/kernels/svm
      - file: book/kernels/svr
      - file: book/kernels/density-estimation
  - caption: Latent variable models
    chapters:
      - file: book/parts/latent
        title: Overview
      - file: book/latent/k-means
      - file: book/latent/em
      - file: book/latent/latent-classes
      - file: book/latent/hmm
      - file: book/latent/dirichlet-process
      - file: book/latent/infinite-mixtures
      - file: book/latent/matrix-factorization
  - caption: Time series
    chapters:
      - file: book/parts/timeseries
        title: Overview
      - file: book/timeseries/processes
      - file: book/timeseries/autocorrelation
      - file: book/timeseries/exponential-smoothing
      - file: book/timeseries/kalman
      - file: book/timeseries/arima
      - file: book/timeseries/var
  - caption: Text
    chapters:
      - file: book/parts/text
        title: Overview
      - file: book/text/naive-bayes
      - file: book/text/lsh
  - caption: Reference
    chapters:
      - file: book/notation
      - file: book/formulas
        sections:
          - file: book/formulas/foundations
            title: Foundations
          - file: book/formulas/probability
            title: Probability
          - file: book/formulas/linalg
            title: Linear algebra
          - file: book/formulas/optimization
            title: Optimization
          - file: book/formulas/stats
            title: Statistics
          - file: book/formulas/regression
            title: Regression
          - file: book/formulas/classification
            title: Classification
          - file: book/formulas/bayes
            title: Bayesian learning
          - file: book/formulas/sparsity
            title: Sparse linear models
          - file: book/formulas/kernels
            title: Kernel methods
          - file: book/formulas/latent
            title: Latent variable models
          - file: book/formulas/timeseries
            title: Time series
          - file: book/formulas/text
            title: Text
      - file: book/mistakes
      - file: book/api
        sections:
          - file: book/api/foundations
          - file: book/api/probability
          - file: book/api/linalg
          - file: book/api/optimization
          - file: book/api/stats
          - file: book/api/regression
          - file: book/api/classification
          - file: book/api/bayes
          - file: book/api/sparsity
          - file: book/api/kernels
          - file: book/api/latent
          - file: book/api/timeseries
          - file: book/api/text
          - file: book/api/core
          - file: book/api/datasets
          - file: book/api/widgets
      - file: book/references
