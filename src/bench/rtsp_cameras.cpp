#include "bench/rtsp_cameras.h"

#include <Poco/Net/ServerSocket.h>
#include <Poco/Net/StreamSocket.h>
#include <glib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include "util/error.h"
#include "util/output_file.h"
#include "util/sleep.h"

namespace facetally {
namespace {

constexpr double kStartS = 3;  // For the streams to be there.
constexpr const char* kRoom =
    "[0:v]trim=end_frame=1,scale=16:9,scale=1920:1080,setsar=1,loop=-1:1,setpts=N/15/TB,fps=15";
// It enters just before the key frame at 2 s is a second old, when the most has to be decoded.
constexpr const char* kPassing =
    "[room];[1:v]fps=15,scale=-2:540,setpts=PTS-STARTPTS+2.8/TB[video];"
    "[room][video]overlay=x='(t-2.8)/4.5*(W+w)-w':y=300:enable='between(t,2.8,7.3)'";
constexpr const char* kBothStreams =
    ",noise=alls=6:allf=t,format=yuv420p,split[large][copy];[copy]scale=640:360[small]";

std::vector<std::string> Ffmpeg(const std::string& options) {
  g_auto(GStrv) words = g_strsplit(("ffmpeg -nostdin -v error " + options).c_str(), " ", -1);
  return {words, words + g_strv_length(words)};
}

void Pause(const std::stop_token& stop) {
  if (!SleepFor(0.05, stop)) throw Error(ErrorKind::kInterrupted, "stopped");
}

bool Answers(const Poco::Net::SocketAddress& address) {
  try {
    Poco::Net::StreamSocket(address).close();
    return true;
  } catch (const Poco::Exception&) {
    return false;
  }
}

}  // namespace

RtspCameras::Program::Program(const std::vector<std::string>& command,
                              const std::filesystem::path& folder)
    : name_(command.front()) {
  std::vector<const char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), &std::string::c_str);
  const auto flags = static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                              G_SPAWN_STDOUT_TO_DEV_NULL);
  const auto end_with_parent = [](void* /*nothing*/) { prctl(PR_SET_PDEATHSIG, SIGKILL); };
  if (g_spawn_async(folder.c_str(), const_cast<char**>(words.data()), nullptr, flags,
                    end_with_parent, nullptr, &id_, nullptr) == 0)
    throw BadInput("this suite needs the program {}; install it, and put it on the PATH", name_);
}

RtspCameras::Program::~Program() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool RtspCameras::Program::Ended() {
  int status = 0;
  if (id_ != 0 && waitpid(id_, &status, WNOHANG) == id_) id_ = 0;
  if (status != 0) throw BadInput("{} failed; check that it is a recent version", name_);
  return id_ == 0;
}

void RtspCameras::Film(const std::string& video, const std::stop_token& stop) const {
  std::filesystem::create_symlink(std::filesystem::absolute(video), folder_.path() / "video");
  for (const auto& [file, passing, seconds] :
       {std::tuple("quiet.mkv", "", 4), std::tuple("visit.mkv", kPassing, 8)}) {
    Program encoder(
        Ffmpeg(fmt::format("-i video -i video -filter_complex {}{}{} -t {} -map [large] -map "
                           "[small] -c libx264 -preset veryfast -bf 0 -g 30 -sc_threshold 0 -b:v:0 "
                           "2M -maxrate:v:0 2M -b:v:1 256k -maxrate:v:1 256k -bufsize:v:0 4M "
                           "-bufsize:v:1 512k -x264-params stitchable=1 {}",
                           kRoom, passing, kBothStreams, seconds, file)),
        folder_.path());
    while (!encoder.Ended()) Pause(stop);
  }
  WriteFile(folder_.path() / "quiet", "file quiet.mkv\n");
  WriteFile(folder_.path() / "door",
            "file visit.mkv\nfile quiet.mkv\nfile quiet.mkv\nfile quiet.mkv\n");
}

RtspCameras::RtspCameras(const std::string& video, const std::stop_token& stop) {
  const Poco::Net::SocketAddress address =
      Poco::Net::ServerSocket(Poco::Net::SocketAddress("127.0.0.1", 0)).address();
  server_ = fmt::format("rtsp://{}/", address.toString());
  WriteFile(folder_.path() / "mediamtx.yml",
            fmt::format("rtspAddress: {}\nrtspTransports: [tcp]\nrtmp: no\nhls: no\nwebrtc: no\n"
                        "srt: no\npaths: {{all_others: {{}}}}\n",
                        address.toString()));
  Program& server =
      programs_.emplace_back(std::vector<std::string>{"mediamtx", "mediamtx.yml"}, folder_.path());
  Film(video, stop);
  while (!server.Ended() && !Answers(address)) Pause(stop);
  for (const char* camera : {"quiet", "door"}) {
    programs_.emplace_back(
        Ffmpeg(fmt::format("-re -stream_loop -1 -f concat -i {0} -map 0:0 {1} {2} -map 0:1 {1} {3}",
                           camera, "-c copy -f rtsp -rtsp_transport tcp", large(camera),
                           small(camera))),
        folder_.path());
  }
  clock_ = {};
  SleepFor(kStartS, stop);
}

RtspCameras::~RtspCameras() {
  while (!programs_.empty()) programs_.pop_back();  // The server goes last.
}

}  // namespace facetally
