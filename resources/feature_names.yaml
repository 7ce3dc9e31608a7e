# Readable names. openSMILE names a feature <descriptor>_sma…_<functional>.
whole:
  loudnessPeaksPerSec: Loudness peaks per second
  VoicedSegmentsPerSec: Voiced segments per second
  MeanVoicedSegmentLengthSec: Voiced segment length (mean)
  StddevVoicedSegmentLengthSec: Voiced segment length (SD)
  MeanUnvoicedSegmentLength: Unvoiced segment length (mean)
  StddevUnvoicedSegmentLength: Unvoiced segment length (SD)
  equivalentSoundLevel_dBp: Equivalent sound level

descriptors:
  F0semitoneFrom27.5Hz: Pitch
  F0final: Pitch
  loudness: Loudness
  spectralFlux: Spectral flux
  spectralFluxV: Spectral flux, voiced
  spectralFluxUV: Spectral flux, unvoiced
  mfcc: MFCC
  mfcc1: MFCC 1
  mfcc2: MFCC 2
  mfcc3: MFCC 3
  mfcc4: MFCC 4
  mfcc1V: MFCC 1, voiced
  mfcc2V: MFCC 2, voiced
  mfcc3V: MFCC 3, voiced
  mfcc4V: MFCC 4, voiced
  jitterLocal: Jitter
  jitterDDP: Jitter of jitter
  shimmerLocal: Shimmer
  shimmerLocaldB: Shimmer
  HNRdBACF: Harmonics-to-noise ratio
  logHNR: Harmonics-to-noise ratio
  logRelF0-H1-H2: Harmonic difference H1–H2
  logRelF0-H1-A3: Harmonic difference H1–A3
  F1frequency: F1 frequency
  F2frequency: F2 frequency
  F3frequency: F3 frequency
  F1bandwidth: F1 bandwidth
  F2bandwidth: F2 bandwidth
  F3bandwidth: F3 bandwidth
  F1amplitudeLogRelF0: F1 amplitude
  F2amplitudeLogRelF0: F2 amplitude
  F3amplitudeLogRelF0: F3 amplitude
  alphaRatioV: Alpha ratio, voiced
  alphaRatioUV: Alpha ratio, unvoiced
  hammarbergIndexV: Hammarberg index, voiced
  hammarbergIndexUV: Hammarberg index, unvoiced
  slopeV0-500: Spectral slope 0–500 Hz, voiced
  slopeV500-1500: Spectral slope 500–1500 Hz, voiced
  slopeUV0-500: Spectral slope 0–500 Hz, unvoiced
  slopeUV500-1500: Spectral slope 500–1500 Hz, unvoiced
  audspec_lengthL1norm: Loudness
  audspecRasta_lengthL1norm: RASTA loudness
  audSpec_Rfilt: RASTA band
  voicingFinalUnclipped: Voicing probability
  pcm_RMSenergy: RMS energy
  pcm_zcr: Zero-crossing rate
  pcm_fftMag_fband250-650: Energy 250–650 Hz
  pcm_fftMag_fband1000-4000: Energy 1–4 kHz
  pcm_fftMag_psySharpness: Sharpness
  pcm_fftMag_spectralCentroid: Spectral centroid
  pcm_fftMag_spectralEntropy: Spectral entropy
  pcm_fftMag_spectralFlux: Spectral flux
  pcm_fftMag_spectralHarmonicity: Harmonicity
  pcm_fftMag_spectralKurtosis: Spectral kurtosis
  pcm_fftMag_spectralRollOff25.0: Roll-off 25%
  pcm_fftMag_spectralRollOff50.0: Roll-off 50%
  pcm_fftMag_spectralRollOff75.0: Roll-off 75%
  pcm_fftMag_spectralRollOff90.0: Roll-off 90%
  pcm_fftMag_spectralSkewness: Spectral skewness
  pcm_fftMag_spectralSlope: Spectral slope
  pcm_fftMag_spectralVariance: Spectral variance

functionals:
  amean: mean
  posamean: mean of positives
  rqmean: RMS
  stddev: SD
  stddevNorm: relative SD
  percentile1.0: 1st percentile
  percentile20.0: 20th percentile
  percentile50.0: median
  percentile80.0: 80th percentile
  percentile99.0: 99th percentile
  pctlrange0-1: 1–99% range
  pctlrange0-2: 20–80% range
  quartile1: Q1
  quartile2: median
  quartile3: Q3
  iqr1-2: Q1 to median
  iqr2-3: median to Q3
  iqr1-3: interquartile range
  meanRisingSlope: mean rising slope
  stddevRisingSlope: SD of rising slope
  meanFallingSlope: mean falling slope
  stddevFallingSlope: SD of falling slope
  maxPos: position of maximum
  minPos: position of minimum
  meanSegLen: mean segment length
  maxSegLen: longest segment
  minSegLen: shortest segment
  segLenStddev: SD of segment length
  ff0_nnz: voiced share
  ff0_meanSegLen: mean voiced stretch
  ff0_maxSegLen: longest voiced stretch
  ff0_minSegLen: shortest voiced stretch
  ff0_segLenStddev: SD of voiced stretches
  upleveltime25: time above 25%
  upleveltime50: time above 50%
  upleveltime75: time above 75%
  upleveltime90: time above 90%
  risetime: time rising
  leftctime: time curving left
  lpgain: prediction gain
  lpc0: LPC 0
  lpc1: LPC 1
  lpc2: LPC 2
  lpc3: LPC 3
  lpc4: LPC 4
  linregc1: linear slope
  linregc2: linear offset
  linregerrQ: linear fit error
  qregc1: quadratic term
  qregc2: quadratic fit's slope
  qregc3: quadratic fit's offset
  qregerrQ: quadratic fit error
  meanPeakDist: mean peak spacing
  peakDistStddev: SD of peak spacing
  peakMeanAbs: mean peak
  peakMeanRel: relative mean peak
  peakMeanMeanDist: mean peak over mean
  peakRangeAbs: peak range
  peakRangeRel: relative peak range
  minRangeRel: relative trough range
