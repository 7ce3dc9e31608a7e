"""Which features matter: Mann-Whitney tests, SHAP, and how far they agree."""
