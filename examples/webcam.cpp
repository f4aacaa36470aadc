// Prints who is in view. usage: webcam [SOURCE]; the default is the first camera.

#include <facetally/facetally.h>

#include <iostream>

int main(int argc, char** argv) try {
  facetally::Engine engine;
  facetally::FrameStream frames = engine.Run(argc > 1 ? argv[1] : "0");
  while (const auto frame = frames.Next()) {
    std::cout << frame->time_s;
    for (const facetally::Face& face : frame->faces) std::cout << ' ' << face.name.value_or("?");
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
