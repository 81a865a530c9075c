/* Names what a photograph shows, with the network that export.py writes. See README.md. */

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "classifier.h"

enum { kChannels = 3, kSide = classifier_INPUT_DIM2_image, kLargestSide = 1 << 14 };
enum { kClasses = classifier_OUTPUT_ELEMENTS_probabilities, kShown = 3, kLabelBytes = 256 };

/* How the network's training images were prepared. */
static const double kCrop = 0.95;
static const float kMean[kChannels] = {0.485F, 0.456F, 0.406F};
static const float kDeviation[kChannels] = {0.229F, 0.224F, 0.225F};

typedef struct {
  int width;
  int height;
  unsigned char* pixels; /* Red, green and blue, row by row. */
} Photo;

static void Fail(const char* subject, const char* problem) {
  fprintf(stderr, "%s: %s\n", subject, problem);
  exit(1);
}

static FILE* Open(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) Fail(path, "cannot be opened");
  return file;
}

/* Reads a number of a PPM header and the space after it. Returns 0 if there is none. */
static int ReadNumber(FILE* file) {
  int c = getc(file);
  for (int in_comment = 0; c != EOF && (in_comment || c == '#' || isspace(c)); c = getc(file)) {
    in_comment = c == '#' || (in_comment && c != '\n');
  }
  int number = 0;
  for (; isdigit(c) && number <= kLargestSide; c = getc(file)) number = 10 * number + c - '0';
  return isspace(c) && number <= kLargestSide ? number : 0;
}

static Photo ReadPhoto(const char* path) {
  FILE* file = Open(path);
  char magic[3] = "";
  if (!fgets(magic, sizeof magic, file) || strcmp(magic, "P6") != 0) {
    Fail(path, "is not a binary PPM file");
  }
  Photo photo;
  photo.width = ReadNumber(file);
  photo.height = ReadNumber(file);
  if (photo.width == 0 || photo.height == 0) Fail(path, "must be 1 to 16384 pixels wide and high");
  if (ReadNumber(file) != 255) Fail(path, "must have 8 bits to a channel");

  const size_t bytes = (size_t)photo.width * photo.height * kChannels;
  photo.pixels = malloc(bytes);
  if (photo.pixels == NULL) Fail(path, "does not fit in memory");
  if (fread(photo.pixels, 1, bytes, file) != bytes) Fail(path, "is cut short");
  fclose(file);
  return photo;
}

static void ReadLabels(const char* path, char labels[kClasses][kLabelBytes]) {
  FILE* file = Open(path);
  for (int i = 0; i < kClasses; ++i) {
    if (!fgets(labels[i], kLabelBytes, file)) Fail(path, "has fewer lines than there are classes");
    labels[i][strcspn(labels[i], "\r\n")] = '\0';
  }
  fclose(file);
}

/* The mean, from 0 to 1, of the pixels that a square touches. */
static float MeanOfSquare(const Photo* photo, int channel, double left, double top, double side) {
  float sum = 0;
  int count = 0;
  for (int y = (int)top; y < top + side; ++y) {
    for (int x = (int)left; x < left + side; ++x, ++count) {
      sum += photo->pixels[((size_t)y * photo->width + x) * kChannels + channel];
    }
  }
  return sum / (255.0F * (float)count);
}

/* Resizes the square in the middle of the photograph, and normalises each channel. */
static void Prepare(const Photo* photo, float image[kChannels][kSide][kSide]) {
  const double side = kCrop * (photo->width < photo->height ? photo->width : photo->height);
  const double left = (photo->width - side) / 2;
  const double top = (photo->height - side) / 2;
  const double step = side / kSide;
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        const float value = MeanOfSquare(photo, channel, left + x * step, top + y * step, step);
        image[channel][y][x] = (value - kMean[channel]) / kDeviation[channel];
      }
    }
  }
}

static void Classify(const float* image, float* probabilities) {
  classifier_inputs inputs = {.image = image};
  classifier_outputs outputs = {.probabilities = probabilities};
  classifier_instance* model = NULL;
  int status = classifier_create(NULL, &model);
  if (status == GRAPHCC_OK) status = classifier_run(model, &inputs, &outputs);
  classifier_destroy(model);
  if (status != GRAPHCC_OK) Fail("classifier", classifier_status_message(status));
}

int main(int argc, char** argv) {
  if (argc != 3) Fail("usage", "classify PHOTO.ppm LABELS.txt");
  static float image[kChannels][kSide][kSide];
  static char labels[kClasses][kLabelBytes];
  Photo photo = ReadPhoto(argv[1]);
  ReadLabels(argv[2], labels);
  Prepare(&photo, image);
  free(photo.pixels);

  float probabilities[kClasses];
  Classify(&image[0][0][0], probabilities);
  for (int shown = 0; shown < kShown; ++shown) {
    int best = 0;
    for (int i = 1; i < kClasses; ++i) {
      if (probabilities[i] > probabilities[best]) best = i;
    }
    printf("%5.1f%%  %s\n", 100 * probabilities[best], labels[best]);
    probabilities[best] = -1;
  }
  return 0;
}
