PACKAGES += gnuplot-nox
