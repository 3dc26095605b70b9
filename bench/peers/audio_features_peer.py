import os

import librosa
import numpy
import scipy.fft

RATE, SIZE, WINDOW, HOP = 16000, 512, 400, 160


def prepare(samples):
    samples = numpy.ascontiguousarray(samples[:, 0])
    filters = librosa.filters.mel(sr=RATE, n_fft=SIZE, n_mels=40)
    hertz = librosa.fft_frequencies(sr=RATE, n_fft=SIZE).astype("float32")
    window = librosa.filters.get_window("hann", WINDOW).astype("float32")

    def work():
        with scipy.fft.set_workers(int(os.environ["OMP_NUM_THREADS"])):
            spectrum = librosa.stft(samples, n_fft=SIZE, hop_length=HOP, win_length=WINDOW, window=window)
            magnitude = numpy.abs(spectrum)
            mel = librosa.power_to_db(filters @ magnitude**2, top_db=None)
            mfcc = librosa.feature.mfcc(S=mel, n_mfcc=20)
        slopes = librosa.feature.delta(mfcc, width=3, mode="nearest")
        crossings = librosa.feature.zero_crossing_rate(samples, frame_length=WINDOW, hop_length=HOP)
        brightness = librosa.feature.spectral_centroid(S=magnitude, freq=hertz)
        bandwidth = librosa.feature.spectral_bandwidth(S=magnitude, freq=hertz, centroid=brightness)
        return mfcc, slopes, crossings, brightness, bandwidth

    return work


def summarise(result):
    return numpy.vstack(result).T.astype("float32")
