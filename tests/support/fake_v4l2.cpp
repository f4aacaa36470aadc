// A stand-in for Video4Linux, to be preloaded. /dev/videoN is the file videoN in the folder that
// FAKE_V4L2 names, and so is a link to it. The file holds a kind, a name and a bus, and is read
// again at every call, so that a test can stall or unplug the camera. It shows picture.jpg.

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdarg>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>

namespace {

constexpr std::uint32_t kBufferBytes = 1 << 20;

struct Device {
  std::filesystem::path file;
  std::map<std::uint32_t, void*> buffers{};
  std::uint32_t frames = 0;
};

std::recursive_mutex mutex;
std::map<int, Device>& Devices() {
  static auto* const kDevices = new std::map<int, Device>;
  return *kDevices;
}

template <typename Function>
Function* Real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// Empty for a path that is no camera's.
std::filesystem::path FileOf(const char* path) {
  std::error_code ignored;
  const std::string target = std::filesystem::read_symlink(path, ignored);
  const std::filesystem::path device = target.empty() ? path : target;
  const char* folder = std::getenv("FAKE_V4L2");
  if (folder == nullptr || !device.string().starts_with("/dev/video")) return {};
  return folder / device.filename();
}

int Refuse(int error) {
  errno = error;
  return -1;
}

void Describe(const Device& device, v4l2_capability& says) {
  std::string kind;
  std::string name;
  std::string bus;
  std::ifstream(device.file) >> kind >> name >> bus;
  says = {};
  name.copy(reinterpret_cast<char*>(says.card), sizeof says.card - 1);
  bus.copy(reinterpret_cast<char*>(says.bus_info), sizeof says.bus_info - 1);
  says.device_caps = V4L2_CAP_VIDEO_CAPTURE;
  if (kind == "metadata") says.device_caps = V4L2_CAP_META_CAPTURE;
  if (kind == "planes") says.device_caps = V4L2_CAP_VIDEO_CAPTURE_MPLANE;
  if (kind == "controller") says.device_caps |= V4L2_CAP_IO_MC;
  says.device_caps |= V4L2_CAP_STREAMING;
  says.capabilities = says.device_caps | V4L2_CAP_DEVICE_CAPS;
}

int Deliver(int handle, Device& device, const std::string& kind, v4l2_buffer& buffer) {
  if (kind == "stalled") {
    eventfd_t ignored = 0;
    eventfd_read(handle, &ignored);  // It is never readable again.
    return Refuse(EAGAIN);
  }
  usleep(30'000);
  buffer.index = 0;
  buffer.length = kBufferBytes;
  buffer.sequence = ++device.frames;
  std::ifstream picture(device.file.parent_path() / "picture.jpg", std::ios::binary);
  buffer.bytesused = picture.read(static_cast<char*>(device.buffers[0]), kBufferBytes).gcount();
  if (kind == "flaky" && device.frames % 4 == 0) buffer.bytesused = 0;
  return 0;
}

int Control(int handle, Device& device, std::uint32_t request, void* argument) {
  std::string kind;
  if (!(std::ifstream(device.file) >> kind)) return Refuse(ENODEV);
  const std::uint32_t pixels = kind == "h264" ? V4L2_PIX_FMT_H264 : V4L2_PIX_FMT_MJPEG;
  switch (request) {
    case VIDIOC_QUERYCAP:
      Describe(device, *static_cast<v4l2_capability*>(argument));
      return 0;
    case VIDIOC_ENUM_FMT:
      static_cast<v4l2_fmtdesc*>(argument)->pixelformat = pixels;
      return static_cast<v4l2_fmtdesc*>(argument)->index == 0 ? 0 : Refuse(EINVAL);
    case VIDIOC_S_FMT:
    case VIDIOC_G_FMT: {
      v4l2_pix_format& format = static_cast<v4l2_format*>(argument)->fmt.pix;
      format.width = 640;
      format.height = 360;
      format.pixelformat = pixels;
      format.sizeimage = kBufferBytes;
      return kind == "busy" && request == VIDIOC_S_FMT ? Refuse(EBUSY) : 0;
    }
    case VIDIOC_QUERYBUF:
      static_cast<v4l2_buffer*>(argument)->length = kBufferBytes;
      static_cast<v4l2_buffer*>(argument)->m.offset = static_cast<v4l2_buffer*>(argument)->index;
      return 0;
    case VIDIOC_DQBUF:
      return Deliver(handle, device, kind, *static_cast<v4l2_buffer*>(argument));
    case VIDIOC_REQBUFS:
    case VIDIOC_QBUF:
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
      return 0;
    default:
      return Refuse(EINVAL);
  }
}

}  // namespace

// These take the place of the C library's, and so have its names and its kinds of argument.
// NOLINTBEGIN(readability-*, cert-dcl50-cpp, modernize-avoid-variadic-functions)
#pragma GCC visibility push(default)
extern "C" {

int access(const char* path, int mode) {
  const std::filesystem::path file = FileOf(path);
  return Real(access, "access")(file.empty() ? path : file.c_str(), mode);
}

int stat(const char* path, struct stat* status) {
  const std::filesystem::path file = FileOf(path);
  const int result = Real(stat, "stat")(file.empty() ? path : file.c_str(), status);
  if (result == 0 && !file.empty()) status->st_mode = S_IFCHR | 0666;
  return result;
}

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int mode = va_arg(rest, int);
  va_end(rest);
  const std::filesystem::path file = FileOf(path);
  if (file.empty()) return Real(open, "open")(path, flags, mode);
  if (!std::filesystem::exists(file)) return Refuse(ENOENT);
  const int handle = eventfd(1, EFD_NONBLOCK);
  const std::scoped_lock lock(mutex);
  Devices()[handle] = {file};
  return handle;
}

int close(int handle) {
  const std::scoped_lock lock(mutex);
  Devices().erase(handle);
  return Real(close, "close")(handle);
}

int ioctl(int handle, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  std::unique_lock lock(mutex);
  const auto device = Devices().find(handle);
  const bool ours = device != Devices().end();
  lock.unlock();
  return ours ? Control(handle, device->second, request, argument)
              : Real(ioctl, "ioctl")(handle, request, argument);
}

void* mmap(void* address, std::size_t size, int protection, int flags, int handle, off_t offset) {
  const auto real = Real(mmap, "mmap");
  if (handle < 0) return real(address, size, protection, flags, handle, offset);
  const std::scoped_lock lock(mutex);
  const auto device = Devices().find(handle);
  if (device == Devices().end()) return real(address, size, protection, flags, handle, offset);
  return device->second.buffers[offset] =
             real(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-*, cert-dcl50-cpp, modernize-avoid-variadic-functions)
