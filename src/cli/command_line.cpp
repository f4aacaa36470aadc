#include <CLI/CLI.hpp>
#include <functional>
#include <iostream>
#include <map>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "config/config.h"
#include "util/error.h"
#include "util/url.h"

namespace facetally::cli {
namespace {

// The parser's messages repeat arguments.
std::string WithoutSecrets(std::string message, const std::vector<std::string>& arguments) {
  for (const std::string& argument : arguments) {
    if (const std::size_t at = message.find(argument);
        at != std::string::npos && argument.find("://") != std::string::npos) {
      message.replace(at, argument.size(), PublicUrl(argument));
    }
  }
  return message;
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "facetally " FACETALLY_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Start with `facetally demo`. `facetally COMMAND --help` explains a command.");
    AddCommonOptions(app_);
    AddDemo();
    AddEnroll();
    AddRun();
    AddServe();
    AddIdentify();
    AddArchive();
    AddPeople();
    AddGallery();
    AddTrainFlags(
        Command(app_, "train", "Refit everything from the stored crops; --models changes the pack",
                [this] { return Train(common_, train_); }),
        train_);
    CLI::App& eval = Command(app_, "eval", "Measure how well it works on your data",
                             [this] { return Eval(common_, eval_); });
    AddEvalFlags(eval, eval_);
    AddThreshold(eval);
    AddBench();
    Command(app_, "cameras", "List the cameras", [this] { return Cameras(common_); });
    CLI::App& models =
        Command(app_, "models", "Show the model packs, their licences and the back end",
                [this] { return ShowModels(common_); });
    Command(models, "fetch", "Download a pack's files now",
            [this] { return FetchModels(common_); });
    CLI::App& calibrate = Command(models, "calibrate", "Fit a pack's manifest to labelled faces",
                                  [this] { return CalibrateModels(common_, calibrate_); });
    calibrate.add_option("PACK_DIR", calibrate_.pack, "The folder with the pack's files")
        ->required();
    calibrate
        .add_option("DATA_DIR", calibrate_.data,
                    "Has enroll, probe and strangers, or holds folders that do")
        ->required();
    Command(app_, "help", "Explain a command", [this] {
      return Help();
    }).add_option("COMMAND", topic_, "Such as run, or people remove");
  }

  int Dispatch(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      const CLI::App* command = Chosen();
      const std::vector<std::string> extras = command->remaining();
      throw InvalidArgument(
          "{}{}; see `facetally {}--help`", WithoutSecrets(error.what(), {argv, argv + argc}),
          extras.empty() ? "" : DidYouMean(*command, extras.front()),
          command == &app_ ? "" : app_.get_subcommands().front()->get_name() + " ");
    }
    ShowLog(common_.verbose);
    if (Chosen() != &app_) return actions_.at(Chosen())();
    std::cerr << app_.help();
    return 2;
  }

 private:
  static std::string DidYouMean(const CLI::App& command, const std::string& word) {
    std::vector<std::string> choices;
    for (const CLI::App* child : command.get_subcommands({})) choices.push_back(child->get_name());
    for (const CLI::Option* option : command.get_options()) {
      for (const std::string& name : option->get_lnames()) choices.push_back("--" + name);
    }
    const std::optional<std::string> meant = Suggestion(word, choices);
    return meant ? fmt::format(" (did you mean {}?)", *meant) : "";
  }

  int Help() {
    app_.clear();  // Or it would explain `help` itself.
    const CLI::App* command = &app_;
    std::string path;
    for (const std::string& word : topic_) {
      const auto found = command->get_subcommands(
          [&](const CLI::App* child) { return child->get_name() == word; });
      if (found.empty())
        throw InvalidArgument("there is no command '{}'{}", word, DidYouMean(*command, word));
      path += (path.empty() ? "" : " ") + command->get_name();
      command = found.front();
    }
    std::cout << command->help(path);
    return 0;
  }

  const CLI::App* Chosen() const {
    const CLI::App* command = &app_;
    while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
    return command;
  }

  void AddCommonOptions(CLI::App& command) {
    const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
      return command.add_option(flag, value, help)->type_name(type)->group("Common options");
    };
    add("--gallery", common_.engine.gallery, "FILE|URL",
        "A file or postgresql://... (default: in your XDG data folder)");
    add("--config", common_.engine.config, "FILE", "A YAML file of settings");
    add("--models", common_.engine.models, "NAME|DIR",
        "yunet-sface, buffalo-s, classic or a folder (also FACETALLY_MODELS)");
    add("--threads", common_.engine.threads, "N", "Threads to use (default: one a core)")
        ->check(Between(1, kMaxThreads));
    command
        .add_flag("--verbose", common_.verbose,
                  "Show the log, with what FFmpeg, curl and the back end said")
        ->group("Common options");
  }

  CLI::App& Command(CLI::App& parent, const char* name, const char* help,
                    std::function<int()> action) {
    CLI::App& command = *parent.add_subcommand(name, help);
    command.footer("");
    AddCommonOptions(command);
    actions_[&command] = std::move(action);
    return command;
  }

  void AddThreshold(CLI::App& command) {
    command
        .add_option("--threshold", common_.engine.threshold, "The most distance that earns a name")
        ->type_name("D")
        ->check(Between(0, kMaxDistance));
  }

  void AddExhaustive(CLI::App& command) {
    command.add_flag("--exhaustive", common_.exhaustive, "Turn every shortcut off; much slower");
  }

  static void AddRotation(CLI::App& command, int& degrees) {
    command.add_option("--rotate", degrees, "Turn the pictures clockwise by this many degrees")
        ->check(CLI::IsMember({0, 90, 180, 270}));
  }

  void AddSpan(CLI::App& command) {
    const auto add = [&](const char* flag, std::optional<double>& value, const char* help) {
      command.add_option(flag, value, help)->type_name("S")->check(Between(0, 1e7));
    };
    add("--start", common_.start_s, "Use clips from this second on");
    add("--end", common_.end_s, "Use clips up to this second");
  }

  void AddDemo() {
    CLI::App& demo = Command(app_, "demo", "Enroll two sample people and find them in a scene",
                             [this] { return Demo(common_, demo_); });
    demo.add_option("--output", demo_.output, "The video to write")->capture_default_str();
    demo.add_flag("--show", demo_.show, "Play it in a window too");
  }

  void AddEnroll() {
    CLI::App& enroll =
        Command(app_, "enroll", "Learn a person from clips, photos, folders or a camera",
                [this] { return Enroll(common_, enroll_); });
    auto* name = enroll.add_option("NAME", enroll_.name, "What to call them");
    auto* sources =
        enroll.add_option("SOURCE", enroll_.sources, "A clip, photo, folder, camera index or URL");
    auto* from = enroll.add_option("--from", enroll_.from,
                                   "Everyone in DIR/<person>/, or in DIR/<person>.jpg");
    from->type_name("DIR")->excludes(name);
    auto* tagged = enroll.add_option("--tagged", enroll_.tagged,
                                     "Everyone whom a photo tool has named in the XMP of DIR");
    tagged->type_name("DIR")->excludes(name, from);
    enroll.add_option("--group", enroll_.group, "From one of `facetally groups`")
        ->type_name("ID")
        ->needs(name)
        ->excludes(sources);
    AddSpan(enroll);
    AddRotation(enroll, common_.rotation);
    enroll
        .add_option("--face", enroll_.face, "Which of several people: 1 is the first from the left")
        ->type_name("N")
        ->check(Between(1, 10000))
        ->excludes(from);
    for (const char* flag : {"--start", "--end", "--rotate", "--face"}) tagged->excludes(flag);
  }

  void AddRun() {
    CLI::App& run = Command(app_, "run", "Name the people in cameras, files or streams",
                            [this] { return Run(common_, run_); });
    run.add_option("SOURCE", run_.sources,
                   "[NAME=] a camera index, device, file, URL, or - for standard input. Default: "
                   "the config's and the saved ones");
    run.add_flag("--show", run_.show, "Show a window; Space pauses, Q quits");
    run.add_option("--output", run_.output, "Record the overlay; {source} tells sources apart")
        ->type_name("OUT.mp4");
    run.add_option("--events", run_.events, "JSON Lines: appeared, identified, left")
        ->type_name("OUT");
    run.add_option("--frames", run_.frames, "JSON Lines: every frame's faces")->type_name("OUT");
    run.add_option("--visits", run_.visits, "JSON Lines: arrived, departed, and cameras down")
        ->type_name("OUT");
    run.add_flag("--paced", run_.paced,
                 "Treat files as cameras: at their own speed, dropping frames");
    run.add_option("--poll", common_.poll_s,
                   "Ask a URL that gives one picture again, every S seconds")
        ->type_name("S")
        ->check(Between(0.01, 3600));
    run.add_option("--listen", run_.listen, "Serve the web page and the API")
        ->type_name("[HOST:]PORT");
    auto* blur = run.add_option("--blur", common_.blur,
                                "Hide these faces in the window, the recording and the stream")
                     ->check(CLI::IsMember({"unknown", "known", "all"}));
    AddStyle(run, common_)->needs(blur);
    run.add_flag("--plain", run_.plain,
                 "Leave boxes and names out of the window and the recording");
    run.add_flag("--learn", common_.learn, "Add new views of people who are named beyond doubt");
    AddRotation(run, run_.rotation);
    AddThreshold(run);
    AddExhaustive(run);
  }

  void AddServe() {
    CLI::App& serve = Command(app_, "serve", "Serve the web page, on which all else can be set up",
                              [this] { return Serve(common_, listen_); });
    serve.add_option("FOLDER", common_.folders,
                     "Clips and photos for the page to search and redact");
    serve
        .add_option("--listen", listen_, "Default: 8080. Beyond loopback it needs FACETALLY_TOKEN")
        ->type_name("[HOST:]PORT");
    AddThreshold(serve);
  }

  void AddIdentify() {
    CLI::App& identify = Command(app_, "identify", "Say who is in photos and clips, as JSON Lines",
                                 [this] { return Identify(common_, files_); });
    identify.add_option("FILE", files_, "A photo, a clip or a folder of them")->required();
    AddThreshold(identify);
    AddExhaustive(identify);
    AddSpan(identify);
    AddRotation(identify, common_.rotation);
  }

  void AddArchive() {
    const auto add = [&](CLI::App& parent, const char* name, const char* help,
                         int (*action)(const CommonArgs&, const ArchiveArgs&)) -> CLI::App& {
      CLI::App& command =
          Command(parent, name, help, [=, this] { return action(common_, archive_); });
      AddThreshold(command);
      return command;
    };
    CLI::App& index =
        add(app_, "index", "Note every face in folders of clips and photos", IndexArchive);
    AddIndexFlags(index, archive_);
    AddExhaustive(index);
    CLI::App& groups =
        add(app_, "groups", "List the people in the index who have no name", ShowGroups);
    groups.require_subcommand(0, 1);
    groups.add_flag("--json", archive_.json, "As JSON");
    CLI::App& merge = add(groups, "merge", "Give group A's tracks to group B", MergeGroups);
    merge.add_option("A", archive_.group, "A group")->required();
    merge.add_option("B", archive_.into, "The group that remains")->required();
    CLI::App& split = add(groups, "split", "Move tracks to a group of their own", SplitGroup);
    split.add_option("ID", archive_.group, "A group")->required();
    split.add_option("SIGHTING", archive_.tracks, "As `find --group ID --json` gives them")
        ->required();
    AddFindFlags(add(app_, "find", "Give the moments in the index that show somebody", Find),
                 archive_);
    AddReportFlags(add(app_, "report", "Give screen time and absences, by file or by day", Report),
                   archive_);
    CLI::App& redact =
        add(app_, "redact", "Cover faces in a clip or a photo, to publish it", Redact);
    AddRedactFlags(redact, archive_);
    AddStyle(redact, common_);
    redact.add_flag("--exhaustive", common_.exhaustive, "Search all of every frame; much slower");
  }

  void AddPeople() {
    CLI::App& people = Command(app_, "people", "List, show, rename, merge or remove people",
                               [this] { return ListPeople(common_, people_); });
    people.require_subcommand(0, 1);
    const auto add = [&](const char* name, const char* help, auto action, int names) {
      CLI::App& command =
          Command(people, name, help, [=, this] { return action(common_, people_); });
      if (names > 0) command.add_option("A", people_.name, "A name")->required();
      if (names > 1) command.add_option("B", people_.other_name, "The other name")->required();
      return &command;
    };
    add("list", "List everyone", ListPeople, 0)->add_flag("--json", people_.json, "As JSON");
    add("show", "Show where A's samples came from", ShowPerson, 1);
    add("rename", "Call A by the name B", RenamePerson, 2);
    add("merge", "Give A's samples to B, and drop the name A", MergePeople, 2);
    add("unlearn", "Take back what --learn added to A, or to everyone", Unlearn, 0)
        ->add_option("A", people_.name, "A name");
    CLI::App* remove = add("remove", "Erase A", RemovePerson, 1);
    CLI::Option* source = remove
                              ->add_option("--source", people_.source,
                                           "Only what was enrolled from this file or folder")
                              ->type_name("FILE");
    remove->add_option("--group", people_.group, "Only what was enrolled from this group")
        ->type_name("ID")
        ->excludes(source);
  }

  void AddGallery() {
    CLI::App& gallery = Command(app_, "gallery", "Back the gallery up, or move it", nullptr);
    gallery.require_subcommand(1);
    CLI::App& copy = Command(gallery, "export", "Write a copy of the gallery",
                             [this] { return ExportGallery(common_, gallery_); });
    copy.add_option("FILE", gallery_.file, "The file to write, or - for standard output")
        ->required();
    copy.add_flag("--rejections", gallery_.rejections,
                  "Include the faces marked \"not this person\"");
    copy.add_flag("--sightings", gallery_.sightings, "Write the sightings and the index beside it");
    CLI::App& add = Command(gallery, "import", "Add the people of an exported file",
                            [this] { return ImportGallery(common_, gallery_); });
    add.add_option("FILE", gallery_.file, "The file to read, or - for standard input")->required();
    add.add_flag("--sightings", gallery_.sightings,
                 "Add the sightings and the index beside it, as a database does anyway");
  }

  void AddBench() {
    CLI::App& bench =
        Command(app_, "bench", "Time the pipeline against the stock loop and decoding",
                [this] { return Benchmark(common_, bench_); });
    bench.add_option("VIDEO", bench_.options.video, "A video file (default: the demo's scene)");
    bench.add_option("--suite", bench_.options.suite, "What to time")
        ->capture_default_str()
        ->check(CLI::IsMember({"speed", "agreement", "scale", "live", "idle", "cameras", "soak",
                               "delm", "shared", "writers"}));
    bench
        .add_option("--people", bench_.options.people,
                    "Real people to use instead of the gallery's")
        ->type_name("DIR");
    bench
        .add_option(
            "--sources", bench_.options.sources,
            "Cameras for the suites live (default: 4) and cameras (40), or writing machines")
        ->check(Between(1, 64));
    AddExhaustive(bench);
    bench.add_option("--rounds", bench_.options.rounds, "Runs of each, to take the median of")
        ->capture_default_str()
        ->check(Between(1, 100));
    bench.add_flag("--json", bench_.json, "As JSON");
  }

  CLI::App app_{"Names the people in live or recorded video, on this machine.", "facetally"};
  std::map<const CLI::App*, std::function<int()>> actions_;
  CommonArgs common_;
  DemoArgs demo_;
  EnrollArgs enroll_;
  RunArgs run_;
  std::vector<std::string> files_;
  GalleryArgs gallery_;
  std::vector<std::string> topic_;
  std::optional<std::string> listen_;
  ArchiveArgs archive_;
  PeopleArgs people_;
  TrainOptions train_;
  EvalArgs eval_;
  CalibrateArgs calibrate_;
  BenchArgs bench_;
};

}  // namespace

int Dispatch(int argc, char** argv) { return CommandLine().Dispatch(argc, argv); }

}  // namespace facetally::cli
