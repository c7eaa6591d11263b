//! Files on a desktop. Dialogs and writing happen on other threads, so the window stays alive.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use egui::{Context, Id, Modal};
use rfd::{AsyncFileDialog, FileHandle};

use super::{FileJob, FolderJob, Job, News, OpenedFiles};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Folder};
use crate::base::i18n::{Lang, tr};
use crate::base::progress::Progress;
use crate::document::{MAX_FILE_BYTES, export};

/// A dialog that ends sooner than anyone could close it never appeared: this system has none.
const TOO_QUICK: Duration = Duration::from_millis(400);

enum FileRequest {
    Open,
    Save(Job),
}

#[derive(Default)]
enum DialogState {
    #[default]
    Idle,
    /// The suggested name, and when the system's dialog was asked for.
    Choosing(FileRequest, String, Receiver<Vec<PathBuf>>, Instant),
    /// Asks for the path in the window itself. It has the suggested name, and what is typed.
    Typing(FileRequest, String, String),
    Working(Progress, Receiver<Result<News>>, Instant),
}

pub(crate) struct Files {
    state: DialogState,
    ask: Box<Ask>,
}

/// Waits for the paths that the user chooses. It runs on another thread.
type Answer = Box<dyn FnOnce() -> Vec<PathBuf> + Send>;

/// Asks the user for a path, given whether it is for saving, and a name to suggest.
type Ask = dyn Fn(bool, &str) -> Answer;

/// The system's own dialog.
fn system_dialog(dialog: AsyncFileDialog) -> Box<Ask> {
    fn paths(files: impl IntoIterator<Item = FileHandle>) -> Vec<PathBuf> {
        files.into_iter().map(|file| file.path().to_owned()).collect()
    }
    Box::new(move |is_for_saving, name| {
        if is_for_saving {
            let chosen = dialog.clone().set_file_name(name).save_file();
            Box::new(|| paths(pollster::block_on(chosen)))
        } else {
            let chosen = dialog.clone().pick_files();
            Box::new(|| paths(pollster::block_on(chosen).unwrap_or_default()))
        }
    })
}

impl Default for Files {
    fn default() -> Self {
        Self { state: DialogState::Idle, ask: system_dialog(AsyncFileDialog::new()) }
    }
}

fn spawn<T: Send + 'static>(ctx: &Context, work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = channel();
    let ctx = ctx.clone();
    let lang = Lang::current();
    std::thread::spawn(move || {
        // If the window has stopped listening, nobody wants the result.
        let _ = sender.send(lang.scope(work));
        ctx.request_repaint();
    });
    receiver
}

/// A job whose bytes the window itself wants. Dropping it cancels it.
pub(crate) struct Task(Progress, Receiver<Result<Vec<u8>>>);

impl Task {
    pub(crate) fn start(ctx: &Context, job: FileJob) -> Self {
        let progress = Progress::default();
        let handle = progress.clone();
        let work = move || {
            let mut bytes = Vec::new();
            job.run(&mut bytes, &handle).map(|()| bytes)
        };
        Self(progress, spawn(ctx, work))
    }

    pub(crate) fn fraction(&self) -> f32 {
        self.0.fraction()
    }

    /// What has come of it, once it has ended.
    pub(crate) fn take(&self) -> Option<Result<Vec<u8>>> {
        match self.1.try_recv() {
            Err(TryRecvError::Empty) => None,
            result => Some(result.unwrap_or_else(|cause| Err(Error::system(cause.to_string())))),
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Where a file finds those that it names.
pub(crate) fn folder(file: &Path, _: &OpenedFiles) -> Folder {
    Folder::around(file)
}

fn read(path: &Path) -> Result<(PathBuf, Vec<u8>)> {
    Ok((path.to_owned(), files::read(path, MAX_FILE_BYTES)?))
}

/// The user has agreed to replace a file that they chose by name, but knows nothing of those in a folder.
fn write(job: &Job, path: &Path, progress: &Progress) -> Result<()> {
    match job {
        Job::File(job) => files::replace_with(path, |out| job.run(out, progress)),
        Job::Folder(job) => {
            if matches!(job, FolderJob::Figures { .. }) {
                export::check_bundle_folder(path)?;
            }
            files::write_folder(path, |put| job.run(put, progress))
        }
    }
}

/// Refuses a `chosen` name that says another format than the `suggested` one.
fn check_name(request: &FileRequest, chosen: &Path, suggested: &str) -> Result<()> {
    let extension = Path::new(suggested).extension().unwrap_or_default().to_string_lossy();
    match request {
        FileRequest::Open => Ok(()),
        FileRequest::Save(Job::File(_)) => files::format_named(chosen, &[&extension]).map(drop),
        FileRequest::Save(Job::Folder(_)) => files::check_folder_name(chosen),
    }
}

impl Files {
    /// With a stand-in for the system's dialog, which tests must not put on the desktop of whoever runs them.
    #[cfg(test)]
    pub(crate) fn asking(ask: fn(bool, &str) -> Answer) -> Self {
        Self { state: DialogState::Idle, ask: Box::new(ask) }
    }

    /// Gives the dialogs an owner, so that they stay in front of that window, even when it fills the screen.
    pub(crate) fn belong_to(&mut self, window: &eframe::CreationContext) {
        self.ask = system_dialog(AsyncFileDialog::new().set_parent(window));
    }

    fn choose(&mut self, ctx: &Context, request: FileRequest, name: &str) {
        if !self.is_busy() {
            let chosen = spawn(ctx, (self.ask)(!matches!(request, FileRequest::Open), name));
            self.state = DialogState::Choosing(request, name.to_owned(), chosen, Instant::now());
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        !matches!(self.state, DialogState::Idle)
    }

    /// Asks for a file to open.
    pub(crate) fn pick(&mut self, ctx: &Context) {
        self.choose(ctx, FileRequest::Open, "");
    }

    /// Asks where to write a file or make a folder, suggesting `name`.
    pub(crate) fn save(&mut self, ctx: &Context, name: &str, job: impl Into<Job>) {
        self.choose(ctx, FileRequest::Save(job.into()), name);
    }

    /// Writes over a file without asking.
    pub(crate) fn save_to(&mut self, ctx: &Context, path: &Path, job: FileJob) {
        if !self.is_busy() {
            self.state = Self::start(ctx, FileRequest::Save(job.into()), vec![path.to_owned()]);
        }
    }

    fn start(ctx: &Context, request: FileRequest, paths: Vec<PathBuf>) -> DialogState {
        let path = paths.first().cloned().unwrap_or_default();
        let progress = Progress::default();
        let handle = progress.clone();
        let result = spawn(ctx, move || match request {
            FileRequest::Open => paths.iter().map(|path| read(path)).collect::<Result<OpenedFiles>>().map(News::Opened),
            FileRequest::Save(job) => write(&job, &path, &handle).map(|()| News::Saved(path)),
        });
        DialogState::Working(progress, result, Instant::now())
    }

    /// Call once a frame. Shows whatever the user is waiting for, and gives what has come of it.
    pub(crate) fn poll(&mut self, ctx: &Context) -> Vec<Result<News>> {
        let dropped = ctx.input(|input| input.raw.dropped_files.clone());
        let batch = || dropped.iter().map(|file| read(file.path())).collect::<Result<OpenedFiles>>().map(News::Opened);
        let mut news: Vec<Result<News>> = (!dropped.is_empty()).then(batch).into_iter().collect();
        let mut start_as_named = |request: FileRequest, paths: Vec<PathBuf>, suggested: &str| match check_name(
            &request, &paths[0], suggested,
        ) {
            Ok(()) => Self::start(ctx, request, paths),
            Err(error) => {
                news.push(Err(error));
                DialogState::Idle
            }
        };
        self.state = match std::mem::take(&mut self.state) {
            DialogState::Idle => DialogState::Idle,
            DialogState::Choosing(request, name, chosen, since) => match chosen.try_recv() {
                Ok(mut paths) if !paths.is_empty() => {
                    // A name typed without its extension gets the suggested one.
                    if let Some(extension) = Path::new(&name).extension().filter(|_| paths[0].extension().is_none()) {
                        paths[0] = Some(paths[0].with_extension(extension))
                            .filter(|longer| !longer.exists())
                            .unwrap_or(paths[0].clone());
                    }
                    start_as_named(request, paths, &name)
                }
                Err(TryRecvError::Empty) => DialogState::Choosing(request, name, chosen, since),
                Ok(_) if since.elapsed() > TOO_QUICK => DialogState::Idle,
                _ => DialogState::Typing(request, name.clone(), name),
            },
            DialogState::Typing(request, name, mut typed) => {
                match ask_for_path(ctx, &mut typed, !matches!(request, FileRequest::Open)) {
                    Some(true) => start_as_named(request, vec![typed.trim().into()], &name),
                    Some(false) => DialogState::Idle,
                    None => DialogState::Typing(request, name, typed),
                }
            }
            DialogState::Working(progress, result, since) => match result.try_recv() {
                Err(TryRecvError::Empty) => {
                    if super::wait(ctx, since.elapsed(), progress.fraction()) {
                        progress.cancel();
                    }
                    DialogState::Working(progress, result, since)
                }
                result => {
                    news.push(result.unwrap_or_else(|cause| Err(Error::system(cause.to_string()))));
                    DialogState::Idle
                }
            },
        };
        if matches!(self.state, DialogState::Typing(..))
            && ctx.memory(|memory| memory.top_modal_layer() != Some(prompt_layer()))
        {
            ctx.request_repaint();
        }
        news
    }
}

fn prompt_layer() -> egui::LayerId {
    Modal::default_area(Id::unique("path")).layer()
}

/// `Some` once the user has confirmed or cancelled.
fn ask_for_path(ctx: &Context, path: &mut String, writing: bool) -> Option<bool> {
    let modal = Modal::new(Id::unique("path")).show(ctx, |ui| {
        ui.label(tr!(this_system_has_no_file_dialog));
        let field = ui.add(egui::TextEdit::singleline(path).desired_width(420.0)).accessible_name(tr!(path));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if !entered && ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let verb = match (writing, Path::new(path.trim()).exists()) {
            (false, _) => tr!(open),
            (true, false) => tr!(save),
            (true, true) => tr!(replace),
        };
        ui.horizontal(|ui| {
            (ui.button(verb).clicked() || entered).then_some(true).or(ui.button(tr!(cancel)).clicked().then_some(false))
        })
        .inner
    });
    modal.inner.or(modal.should_close().then_some(false))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs frames until something has come of the dialog, or it asks for the path in the window.
    fn outcome(files: &mut Files, ctx: &Context) -> Vec<Result<News>> {
        loop {
            let mut news = Vec::new();
            ctx.run_ui(Default::default(), |ui| news = files.poll(ui.ctx())).textures_delta.clear();
            if matches!(files.state, DialogState::Idle | DialogState::Typing(..)) {
                return news;
            }
            std::thread::yield_now();
        }
    }

    #[test]
    fn a_chosen_name_gets_its_extension_and_a_second_request_waits_its_turn() {
        let folder = tempfile::tempdir().unwrap();
        let suggested = folder.path().join("mine.toml");
        let ctx = Context::default();
        let mut files = Files::asking(|_, name| {
            let typed = Path::new(name).with_extension("");
            Box::new(|| vec![typed])
        });
        files.save(&ctx, suggested.to_str().unwrap(), FileJob::Text("first".to_owned()));
        files.save(&ctx, suggested.to_str().unwrap(), FileJob::Text("second".to_owned()));
        assert!(matches!(&outcome(&mut files, &ctx)[..], [Ok(News::Saved(path))] if *path == suggested));
        assert_eq!(std::fs::read_to_string(suggested).unwrap(), "first");
    }

    #[test]
    fn a_chosen_name_that_says_another_format_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let ctx = Context::default();
        let mut files = Files::asking(|_, name| {
            let typed = Path::new(name).with_extension("xlsx");
            Box::new(|| vec![typed])
        });
        files.save(&ctx, folder.path().join("marks.csv").to_str().unwrap(), FileJob::Text("a,b".to_owned()));
        assert!(matches!(&outcome(&mut files, &ctx)[..], [Err(error)] if error.to_string().contains(": .csv")));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn a_dialog_that_ends_at_once_is_missing_and_one_that_lasted_was_cancelled() {
        let ctx = Context::default();
        for (lasted, asks_in_the_window) in [(None, true), (Some(2 * TOO_QUICK), false)] {
            let mut files = Files::asking(|_, _| Box::new(Vec::new));
            files.pick(&ctx);
            let DialogState::Choosing(.., since) = &mut files.state else { panic!("no dialog was asked for") };
            // The test's own speed must not matter.
            *since = lasted.map_or(*since + Duration::from_secs(600), |lasted| *since - lasted);
            assert!(outcome(&mut files, &ctx).is_empty());
            assert_eq!(files.is_busy(), asks_in_the_window);
        }
    }
}
