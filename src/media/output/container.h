#pragma once

#include <memory>
#include <optional>
#include <string>

#include "media/ffmpeg_log.h"
#include "media/output/pipe_output.h"

namespace facetally {

// A video file that is being written. It is MP4 unless the name ends in .mkv, .mov or .ts; "-" is
// standard output. The file is a StagedFile.
class Container {
 public:
  // After `stop` it hurries, and does not wait long for a pipe's reader.
  Container(std::string file, std::stop_token stop);

  AVFormatContext& context() const { return *output_; }
  bool Is(std::string_view format) const { return output_->oformat->name == format; }
  // Whether packets of that sound or subtitle codec can go in as they are, and will then play.
  bool Holds(const AVCodecParameters& codec) const;
  // Throws for a negative status of FFmpeg's.
  void Check(int status) const;

  // Once it has all its streams. `in_pieces` of a second, it plays even if End never comes.
  void Begin(bool in_pieces);
  // Takes a packet whose stamps are in that time base.
  void Write(AVPacket& packet, AVRational time_base, const AVStream& stream);
  // Completes the file. Throws if any of it could not be written.
  void End();
  // Puts it in place: after End, or at any time if it is written in pieces.
  void Commit();

 private:
  const std::string file_;
  const std::stop_token stop_;
  std::optional<PipeOutput> pipe_;
  std::unique_ptr<StagedFile> staged_;
  ffmpeg::Output output_;
};

}  // namespace facetally
