# Defaults. Override them with --config or --configfile; README.md here describes each key.

corpus: null
results: null
feature_store: feature-store

columns: {}
path_pattern: null
positive_label: null
negative_label: null
class_name: abusive
assign_splits: {}
skip_unusable: false

sample_rate: 16000
batch_size: 64

feature_sets: [egemaps, compare]
feature_settings:
  egemaps: {opensmile: eGeMAPSv02}
  compare: {opensmile: ComParE_2016}
  # Ours. It needs the extra `encoders`, and hears words as well as tone.
  whisper: {encoder: openai/whisper-small, pooling: peak}

preset: exact
classifiers: [lr, xgboost, svm, rf, adapted]
classifier_settings:
  lr:
    estimator: sklearn.linear_model.LogisticRegression
    params: {max_iter: 1000}
    standardize: train
  xgboost:
    estimator: xgboost.XGBClassifier
  svm:
    estimator: sklearn.svm.SVC
    standardize: train
  rf:
    estimator: sklearn.ensemble.RandomForestClassifier
  # Ours, not the paper's. It needs unlabelled audio of each language that it scores.
  adapted:
    estimator: sklearn.linear_model.LogisticRegression
    params: {C: 0.003, class_weight: balanced, max_iter: 1000}
    standardize: language
    clip: 3
  # Ours, for an encoder's thousands of features.
  probe:
    estimator: abuse_acoustics.models.probe.Probe
    standardize: train
    clip: 3

seeds: [0, 1, 2, 3, 4]
share_seeds: true
folds: null
shots: [0, 1, 2, 5, 10, 20, 50]
shot_draws: 10

chosen: paper
ranking_margin: 0.01
bootstrap_draws: 2000
shap_clips: 5000
mann_whitney:
  alpha: 0.05
  min_cles: 0.672
false_positive_rate: null
report_by: []

figures:
  dpi: 200
  colormap: viridis
  uar_range: [0.5, 1.0]
  top_features: 20
