#include "media/output/side_tracks.h"

#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "media/input/main_stream.h"
#include "media/output/sound_track.h"
#include "util/text.h"

namespace facetally {

class SideTracks::Track {
 public:
  virtual ~Track() = default;
  virtual AVStream& stream() const = 0;
  // False if the packet is lost.
  virtual bool Add(const Sound& packet) = 0;
  virtual void Finish() {}

  std::string name;
  bool whole = true;
};

namespace {

constexpr double kPrimingS = 0.1;  // Sound from before the start readies its decoder.
constexpr int kMostCueBytes = 1 << 16;

bool IsSound(const AVStream& stream) { return stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

// The head of ASS subtitles also has a title, authors, comments and the paths of files.
void KeepOnlyLayout(AVCodecParameters& ass) {
  if (ass.extradata == nullptr) return;
  std::istringstream lines(
      std::string(reinterpret_cast<const char*>(ass.extradata), ass.extradata_size));
  std::string kept = "[Script Info]\n";
  for (std::string line; std::getline(lines, line);) {
    if (FitsPattern(
            R"(^(\[(V4\+? Styles|Events)\]|(ScriptType|PlayRes.|LayoutRes.|WrapStyle|ScaledBorderAndShadow|YCbCr Matrix|Kerning|Format|Style):))",
            Printable(line)))
      kept += line + '\n';
  }
  av_freep(static_cast<void*>(&ass.extradata));
  ass.extradata =
      static_cast<std::uint8_t*>(av_mallocz(kept.size() + AV_INPUT_BUFFER_PADDING_SIZE));
  std::ranges::copy(kept, ass.extradata);
  ass.extradata_size = static_cast<int>(kept.size());
}

// An editor mutes an MP4 by switching its sound off, and the copy would switch it on again.
bool IsMuted(const AVFormatContext& input) {
  const auto has_one_on = [&](AVMediaType type) {
    return std::ranges::any_of(std::span(input.streams, input.nb_streams),
                               [&](const AVStream* stream) {
                                 return stream->codecpar->codec_type == type &&
                                        (stream->disposition & AV_DISPOSITION_DEFAULT) != 0;
                               });
  };
  return std::string_view(input.iformat->name).starts_with("mov") &&
         has_one_on(AVMEDIA_TYPE_VIDEO) && !has_one_on(AVMEDIA_TYPE_AUDIO);
}

// Writes packets with the input's stamps, which a container needs to rise.
class StampedTrack : public SideTracks::Track {
 protected:
  StampedTrack(Container& output, const AVStream& from) : output_(output), tick_(from.time_base) {}

  // False if it is left out, as where the sound of two joined recordings overlaps.
  bool Write(AVPacket& packet) {
    if (packet.pts < last_given_) return false;
    last_given_ = packet.pts;
    const AVRational own = stream().time_base;
    av_packet_rescale_ts(&packet, tick_, own);
    const bool may_repeat = (output_.context().oformat->flags & AVFMT_TS_NONSTRICT) != 0;
    packet.pts = packet.dts = last_pts_ = std::max(packet.pts, last_pts_ + (may_repeat ? 0 : 1));
    output_.Write(packet, own, stream());
    return true;
  }

 private:
  Container& output_;
  AVRational tick_;
  std::int64_t last_given_ = AV_NOPTS_VALUE;
  std::int64_t last_pts_ = AV_NOPTS_VALUE;
};

class CopiedTrack : public StampedTrack {
 public:
  CopiedTrack(Container& output, const AVStream& from)
      : StampedTrack(output, from), stream_(avformat_new_stream(&output.context(), nullptr)) {
    output.Check(avcodec_parameters_copy(stream_->codecpar, from.codecpar));
    stream_->codecpar->codec_tag = 0;
    stream_->time_base = from.time_base;
    if (from.codecpar->codec_id == AV_CODEC_ID_ASS) KeepOnlyLayout(*stream_->codecpar);
  }

  AVStream& stream() const override { return *stream_; }

  bool Add(const Sound& sound) override {
    const AVPacket& packet = *sound.packet->data;
    // What an editor trimmed off may still be in the file, but must not be published.
    const bool trimmed = sound.time_s < 0
                             ? sound.time_s < -kPrimingS
                             : sound.time_s > 0 && (packet.flags & AV_PKT_FLAG_DISCARD) != 0;
    return trimmed || Write(*ffmpeg::Packet(av_packet_clone(&packet)));
  }

 private:
  AVStream* stream_;
};

class ConvertedSound : public SideTracks::Track {
 public:
  ConvertedSound(Container& output, const AVStream& from)
      : sound_(output, from.codecpar->ch_layout.nb_channels) {}

  AVStream& stream() const override { return sound_.stream(); }
  // A file's clock can be believed, however far the picture has come.
  bool Add(const Sound& sound) override { return sound_.Add(sound, sound.time_s); }
  void Finish() override { sound_.Finish(); }

 private:
  SoundTrack sound_;
};

class ConvertedSubtitles : public StampedTrack {
 public:
  ConvertedSubtitles(Container& output, const AVStream& from, ffmpeg::Codec decoder)
      : StampedTrack(output, from),
        decoder_(std::move(decoder)),
        encoder_(EncoderFor(output)),
        may_overlap_(output.Is("matroska")) {}

  AVStream& stream() const override { return encoder_.stream(); }

  bool Add(const Sound& cue) override {
    AVPacket* from = cue.packet->data.get();
    AVSubtitle text{};
    const std::unique_ptr<AVSubtitle, decltype(&avsubtitle_free)> owner(&text, avsubtitle_free);
    int decoded = 0;
    if (avcodec_decode_subtitle2(decoder_.get(), &text, &decoded, from) < 0) return false;
    if (decoded == 0 || text.num_rects == 0 || cue.time_s < 0) return true;
    ffmpeg::Packet packet(av_packet_alloc());
    if (av_new_packet(packet.get(), kMostCueBytes) < 0) return false;
    const int size =
        avcodec_encode_subtitle(&encoder_.context(), packet->data, packet->size, &text);
    if (size < 0) return false;
    av_shrink_packet(packet.get(), size);
    packet->pts = from->pts;
    packet->duration = from->duration;
    // MP4 shows one cue at a time, and would put off all that follow.
    const bool overlaps =
        waiting_ && !may_overlap_ && waiting_->pts + waiting_->duration > packet->pts;
    if (overlaps) waiting_->duration = std::max<std::int64_t>(packet->pts - waiting_->pts, 1);
    Finish();
    waiting_ = std::move(packet);
    return !overlaps;
  }

  void Finish() override {
    if (waiting_) Write(*std::exchange(waiting_, nullptr));
  }

 private:
  Encoder EncoderFor(Container& output) const {
    ffmpeg::Codec context(avcodec_alloc_context3(
        avcodec_find_encoder(output.Is("matroska") ? AV_CODEC_ID_SUBRIP : AV_CODEC_ID_MOV_TEXT)));
    context->time_base = {1, 1000};
    context->subtitle_header = reinterpret_cast<std::uint8_t*>(
        av_strdup(reinterpret_cast<const char*>(decoder_->subtitle_header)));
    context->subtitle_header_size = decoder_->subtitle_header_size;
    ffmpeg::Options none;
    return {output, std::move(context), none};
  }

  ffmpeg::Codec decoder_;
  Encoder encoder_;
  bool may_overlap_;
  ffmpeg::Packet waiting_;
};

// Null if it cannot be decoded.
ffmpeg::Codec DecoderOf(const AVStream& stream) {
  const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  if (codec == nullptr) return nullptr;
  ffmpeg::Codec decoder(avcodec_alloc_context3(codec));
  avcodec_parameters_to_context(decoder.get(), stream.codecpar);
  decoder->pkt_timebase = stream.time_base;
  ffmpeg::KeepQuiet(*decoder);
  return avcodec_open2(decoder.get(), codec, nullptr) < 0 ? nullptr : std::move(decoder);
}

std::string TrackTag(const AVStream& stream, const char* key) {
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, key, nullptr, 0);
  return tag != nullptr ? tag->value : "";
}

// Null if it cannot be kept.
std::unique_ptr<SideTracks::Track> TrackFor(const AVStream& from, const std::string& name,
                                            Container& output, const NoteLoss& note) {
  const AVCodecParameters& codec = *from.codecpar;
  if (!IsSound(from) && FitsPattern("DJI", TrackTag(from, "handler_name"))) {
    note(name + " was left out, since a drone writes its position there");
    return nullptr;
  }
  if (output.Holds(codec)) return std::make_unique<CopiedTrack>(output, from);
  ffmpeg::Codec decoder = DecoderOf(from);
  if (!decoder) {
    note(name + " was left out, since it can be neither copied nor decoded");
    return nullptr;
  }
  const char* kind = avcodec_get_name(codec.codec_id);
  if (IsSound(from)) {
    auto track = std::make_unique<ConvertedSound>(output, from);
    note(fmt::format("{} was encoded again, as AAC with {}, since this kind of file cannot hold {}",
                     name, Count(track->stream().codecpar->ch_layout.nb_channels, "channel"),
                     kind));
    return track;
  }
  if ((avcodec_descriptor_get(codec.codec_id)->props & AV_CODEC_PROP_TEXT_SUB) == 0 ||
      decoder->subtitle_header == nullptr || output.Is("mpegts")) {
    note(fmt::format("{} was left out, since this kind of file cannot hold {}; try .mkv", name,
                     kind));
    return nullptr;
  }
  if (codec.codec_id == AV_CODEC_ID_ASS)
    note(name + " lost its placing and effects; .mkv keeps them");
  return std::make_unique<ConvertedSubtitles>(output, from, std::move(decoder));
}

}  // namespace

SideTracks::SideTracks(const AVFormatContext& input, Container& output, NoteLoss note)
    : note_(std::move(note)) {
  std::map<AVMediaType, int> counts;
  for (const AVStream* from : std::span(input.streams, input.nb_streams)) {
    if (!IsSideTrack(*from)) continue;
    const std::string name = fmt::format("{} track {}", IsSound(*from) ? "sound" : "subtitle",
                                         ++counts[from->codecpar->codec_type]);
    if (IsSound(*from) && IsMuted(input)) {
      note_(name + " was left out, since it is switched off");
      continue;
    }
    std::unique_ptr<Track> track = TrackFor(*from, name, output, note_);
    if (!track) continue;
    track->name = name;
    track->stream().disposition = from->disposition;
    if (const std::string language = TrackTag(*from, "language"); !language.empty())
      av_dict_set(&track->stream().metadata, "language", language.c_str(), 0);
    tracks_[from->index] = std::move(track);
  }
}

SideTracks::~SideTracks() = default;

void SideTracks::Add(std::span<const Sound> packets) {
  for (const Sound& packet : packets) {
    const auto kept = tracks_.find(packet.packet->data->stream_index);
    if (kept == tracks_.end()) continue;
    Track& track = *kept->second;
    if (!track.Add(packet) && std::exchange(track.whole, false))
      note_(track.name + " has parts that overlap or cannot be decoded, which were cut");
  }
}

void SideTracks::Finish() {
  for (const auto& [index, track] : tracks_) track->Finish();
}

}  // namespace facetally
