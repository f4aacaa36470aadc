#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "core/frame.h"
#include "facetally/types.h"
#include "media/tls/trust.h"
#include "util/error.h"

namespace facetally {

struct SourceOptions {
  TimeSpan span{};
  int rotation = 0;  // Clockwise: 0, 90, 180 or 270 degrees, on top of what its metadata says.
  int threads = 1;   // For the decoder.
  // Pass over a file's frames that come sooner than this after the last, and spare the decoder what
  // it can of them. Frames are then numbered as they are decoded.
  double frame_every_s = 0;
  bool paced = false;           // Play a file at its own speed and treat it as live.
  bool unhurried = false;       // Play a file no faster than its own speed, and lose no frame.
  bool sound = false;           // Pass the sound on with the frames.
  bool self_contained = false;  // Refuse playlists and other files that refer to further ones.
  // With this, a camera or a stream that fails is opened again until it works. It is called once
  // with the reason when an outage begins, and with nothing when that ends.
  std::function<void(const std::optional<Error>& trouble)> on_outage{};
  // With this, a live stream is on standby whenever it returns false; see StandbyReader.
  std::function<bool()> needs_decoding{};
  bool may_be_absent = false;  // A camera that is not there at the start is an outage too.
  double give_up_s = 0;        // An outage this long ends the source with an error; 0 never.
  double stream_timeout_s = 10;
  double poll_s = 0;  // Between requests to a URL that gives one picture; 0 reads it once.
  bool verify_tls = true;
  TlsTrust trust{};
  int camera_width = 1280;
  int camera_height = 720;
  int camera_fps = 30;
};

struct SourceInfo {
  double fps = 25;             // Nominal.
  double duration_s = 0;       // On its clock; 0 when it is not known.
  cv::Size size{};             // As stored, before any turning; empty when it is not known.
  bool live = false;           // Frames come at their own pace, whether or not they are read.
  bool has_sound = false;      // And it was asked for.
  std::string left_out{};      // What it holds or offers besides that is not read, in a sentence.
  double recorded_s = 0;       // Since 1970; 0 unless its metadata says when.
  std::string timecode{};      // As IndexedFile has it.
  int sound_channels = 0;      // Whether or not the sound was asked for.
  bool seeks_quickly = false;  // A late start is found without reading all that comes before.
};

// Frames in order: a file, a stream or a camera.
class Source {
 public:
  virtual ~Source() = default;

  // Waits for the next frame. Nothing means the end, or Close. One thread at a time.
  virtual std::optional<Frame> Read() = 0;
  // Makes a waiting Read and all later ones return nothing. Any thread may call it.
  virtual void Close() = 0;
  virtual SourceInfo info() const = 0;
  // Frames that were replaced by a newer one before anybody read them.
  virtual std::int64_t dropped() const { return 0; }
  // Once the source has ended: what was wrong with it, if anything was.
  virtual std::optional<std::string> damage() const { return std::nullopt; }
  // Once it has ended: the sound that followed its last frame.
  virtual std::vector<Sound> last_sound() const { return {}; }
};

// Once a source has ended: its damage, and what was left out.
std::optional<std::string> WhatWasNotRead(const Source& source);

// Opens a camera index, a device, a file, a stream URL or "-", or throws with what to do.
// `stop` ends an opening that hangs, and later closes the source.
std::unique_ptr<Source> OpenSource(const std::string& source, const SourceOptions& options,
                                   const std::stop_token& stop);

}  // namespace facetally
