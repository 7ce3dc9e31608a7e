$schema: https://json-schema.org/draft/2020-12/schema
description: Settings of the abuse-acoustics workflow
type: object
additionalProperties: false
properties:
  corpus:
    description: A corpus's folder, or its table of labels. Without it, the synthetic demo runs.
    type: [string, "null"]
  results:
    description: Where results go. By default results/<corpus name>.
    type: [string, "null"]
  feature_store:
    description: Where each clip's features are kept. Studies may share it.
    type: string
  columns:
    description: The column of each role, a template such as "{talk}_{turn}.wav", or null for none.
    type: object
    additionalProperties: false
    properties:
      file: {type: string, minLength: 1}
      label: {type: string, minLength: 1}
      language: &column {type: [string, "null"]}
      split: *column
      speaker: *column
      start: *column
      end: *column
  path_pattern:
    description: Where paths hold labels, speakers and the like, such as "{label}/{speaker}_*.wav".
    type: [string, "null"]
  positive_label:
    description: The label or labels of the class to detect, where they are not a known pair.
    type: [string, array, "null"]
    minItems: 1
    items: {type: string}
  negative_label:
    description: The labels of the other class, or rest. Rows in neither class are left out.
    type: [string, array, "null"]
    minItems: 1
    items: {type: string}
  class_name:
    description: What the report, the figures and the model card call the positive class.
    type: string
    minLength: 1
    maxLength: 40
  assign_splits:
    description: What each split becomes, where it is not train or test as named.
    type: object
    additionalProperties: {type: string, enum: [train, test, skip]}
  skip_unusable:
    description: Go on without unusable clips, naming them in clips.csv and the report.
    type: boolean
  sample_rate:
    description: The rate in Hz that all audio is brought to.
    type: integer
    minimum: 8000
    maximum: 96000
  batch_size:
    description: Clips per extraction job, at most.
    type: integer
    minimum: 1
  feature_sets:
    description: Names from feature_settings, or openSMILE's own names for its sets.
    type: array
    minItems: 1
    uniqueItems: true
    items: &name {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$"}
  feature_settings:
    description: Where each feature set comes from.
    type: object
    additionalProperties:
      type: object
      description: One key selects the extractor, which checks the rest.
      properties:
        opensmile: {description: One of openSMILE's sets., type: string}
        table: {description: A CSV or Parquet table of values keyed by file., type: string}
        encoder:
          description: A speech encoder's name on the Hugging Face Hub, or its folder.
          type: string
          minLength: 1
        layers:
          description: The encoder's layers to pool, from 1; -1 is the last.
          type: array
          items: {type: integer}
        revision: {description: The encoder's commit or branch on the Hub., type: [string, "null"]}
        digest: {description: Refuse an encoder with another digest than this., type: string}
        combine:
          description: Feature sets to put side by side.
          type: array
          items: {type: [string, object]}
        subset: {description: The feature set to keep some features of., type: [string, object]}
        features:
          description: The names that a subset keeps.
          type: array
          items: {type: string}
  preset:
    description: With fast, quicker estimators take the place of the paper's forest and XGBoost.
    type: string
    enum: [exact, fast]
  classifiers:
    description: Names from classifier_settings.
    type: array
    minItems: 1
    uniqueItems: true
    items: *name
  classifier_settings:
    description: What each classifier is.
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [estimator]
      properties:
        estimator:
          description: Import path of a scikit-learn-style class.
          type: string
          pattern: "^\\w+(\\.\\w+)+$"
        params: {description: Arguments of the class., type: object}
        search:
          description: Values of parameters to pick from, inside each fit's training rows.
          type: object
          additionalProperties: {type: array, minItems: 1}
        standardize:
          description: Scale features not at all, on the training rows, or within each language.
          type: string
          enum: [none, train, language]
        clip:
          description: Cap standardised values at this many standard deviations.
          type: [number, "null"]
          exclusiveMinimum: 0
  seeds:
    description: One repeat of every fit per seed.
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: integer, minimum: 0, maximum: 2147483647}
  share_seeds:
    description: Fit a classifier once where its result cannot depend on the seed.
    type: boolean
  folds:
    description: Cross-validate in this many folds, or in one per speaker, in place of the split.
    type: [integer, string, "null"]
    minimum: 2
    pattern: ^speakers$
  shots:
    description: Labelled clips a class of the new language, for the target few_shot.
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: integer, minimum: 0}
  shot_draws:
    description: How often each number of shots is drawn.
    type: integer
    minimum: 1
  chosen:
    description: The model to explain, audit and export; paper, best or <feature set>/<classifier>.
    type: string
  ranking_margin:
    description: Within this much UAR, the smaller feature set ranks first.
    type: number
    minimum: 0
  bootstrap_draws:
    description: Resamples behind each interval.
    type: integer
    minimum: 200
    maximum: 20000
  shap_clips:
    description: Test clips that SHAP explains, at most.
    type: integer
    minimum: 10
  mann_whitney:
    type: object
    additionalProperties: false
    properties:
      alpha:
        description: A meaningful difference has a Holm-corrected p under this.
        type: number
        exclusiveMinimum: 0
        maximum: 1
      min_cles:
        description: A meaningful difference has an effect size over this.
        type: number
        minimum: 0.5
        maximum: 1
  false_positive_rate:
    description: Set the exported model's threshold for this rate, and not for the best UAR.
    type: [number, "null"]
    exclusiveMinimum: 0
    exclusiveMaximum: 1
  report_by:
    description: Columns of the corpus's table, for each of whose values scores are given.
    type: array
    uniqueItems: true
    items: {type: string}
  figures:
    type: object
    additionalProperties: false
    properties:
      dpi: {description: Resolution of PNG files., type: integer, minimum: 50, maximum: 1200}
      colormap:
        description: Colours of heatmaps and SHAP plots; all of these are colour-blind-safe.
        type: string
        enum: [viridis, cividis, magma, inferno, plasma, Blues, Greys]
      uar_range:
        description: The colour scale that all heatmaps share.
        type: array
        minItems: 2
        maxItems: 2
        uniqueItems: true
        items: {type: number, minimum: 0, maximum: 1}
      top_features: {description: Features per figure., type: integer, minimum: 1, maximum: 60}
