# Loaded when a large matrix needs it.
PACKAGES += libopenblas0
