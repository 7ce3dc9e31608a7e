# Figures that Spiesberger et al. (Interspeech 2023) published for ADIMA.

# ADIMA's clips by language: train Yes, train No, test Yes, test No.
counts:
  Bengali: [428, 394, 222, 148]
  Bhojpuri: [506, 253, 214, 122]
  Gujarati: [301, 516, 107, 255]
  Haryanvi: [399, 419, 173, 193]
  Hindi: [373, 449, 183, 186]
  Kannada: [289, 530, 126, 243]
  Malayalam: [237, 582, 115, 257]
  Odia: [323, 491, 156, 209]
  Punjabi: [413, 405, 191, 176]
  Tamil: [248, 572, 104, 267]

# Feature set, classifier, condition, UAR, F1.
table_1:
  - [egemaps, lr, multi-train, 0.77, 0.72]
  - [egemaps, lr, multi-test, 0.74, 0.67]
  - [egemaps, xgboost, multi-train, 0.76, 0.72]
  - [egemaps, xgboost, multi-test, 0.75, 0.67]
  - [egemaps, svm, multi-train, 0.77, 0.73]
  - [egemaps, svm, multi-test, 0.74, 0.67]
  - [egemaps, rf, multi-train, 0.77, 0.73]
  - [egemaps, rf, multi-test, 0.76, 0.68]
  - [egemaps, rf, all, 0.79, 0.76]
  - [compare, lr, multi-train, 0.68, 0.63]
  - [compare, lr, multi-test, 0.72, 0.66]
  - [compare, xgboost, multi-train, 0.77, 0.74]
  - [compare, xgboost, multi-test, 0.75, 0.68]
  - [compare, svm, multi-train, 0.67, 0.62]
  - [compare, svm, multi-test, 0.71, 0.65]
  - [compare, rf, multi-train, 0.77, 0.73]
  - [compare, rf, multi-test, 0.76, 0.68]
  - [compare, rf, all, 0.80, 0.76]

# Mean, Q1, median and Q3 of non-abusive clips, the same of abusive ones, and mean CLES.
table_2:
  loudness_sma3_amean: [0.41, 0.07, 0.23, 0.54, 1.37, 0.50, 1.00, 2.03, 0.82]
  F1amplitudeLogRelF0_sma3nz_amean:
    [-161.61, -193.20, -168.86, -139.51, -109.48, -141.90, -110.56, -76.12, 0.82]
  F2amplitudeLogRelF0_sma3nz_amean:
    [-157.40, -190.91, -163.91, -133.59, -103.73, -136.40, -103.50, -69.98, 0.82]
  F3amplitudeLogRelF0_sma3nz_amean:
    [-158.50, -190.81, -164.67, -135.82, -106.34, -138.47, -105.90, -73.20, 0.82]
  spectralFlux_sma3_amean: [0.25, 0.02, 0.12, 0.31, 0.94, 0.28, 0.63, 1.41, 0.82]
  VoicedSegmentsPerSec: [1.16, 0.40, 1.00, 1.72, 2.13, 1.37, 2.08, 2.80, 0.76]

# The forest on eGeMAPS: lowest and highest.
multilingual_uar: [0.70, 0.84]
cross_lingual_uar: [0.66, 0.84]
meaningful_per_language: [19, 25]

important_features:
  - loudness_sma3_amean
  - loudness_sma3_percentile50.0
  - loudness_sma3_percentile80.0
  - loudness_sma3_pctlrange0-2
  - loudness_sma3_meanRisingSlope
  - loudness_sma3_stddevRisingSlope
  - loudness_sma3_meanFallingSlope
  - loudness_sma3_stddevFallingSlope
  - F1amplitudeLogRelF0_sma3nz_amean
  - F2amplitudeLogRelF0_sma3nz_amean
  - F3amplitudeLogRelF0_sma3nz_amean
  - spectralFlux_sma3_amean
  - spectralFluxV_sma3nz_amean
  - spectralFluxUV_sma3nz_amean
  - loudnessPeaksPerSec
  - VoicedSegmentsPerSec
  - MeanVoicedSegmentLengthSec
  - equivalentSoundLevel_dBp
