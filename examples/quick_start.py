import ndfft
import numpy as np

matrix = np.array([[3, 5], [4, 12]], np.float32)  # Or an array of CuPy, PyTorch or JAX.
spectra = ndfft.rfft(matrix.T, n=4)  # As scipy.fft.rfft, with no copy to transpose or pad.
print(*abs(spectra).round().astype(int).flat)  # 7 5 1 17 13 7
