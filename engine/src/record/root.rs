use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use super::{Place, RecordFile};
use crate::{error::Result, spec::Document};

const SPECS: &str = "specs";
const VERDICTS: &str = "verdicts";

/// The folder that holds `verdicts/`, and that a spec's paths start from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Root(PathBuf);

impl Root {
    /// For the specs in `folder`.
    pub fn of_folder(folder: &Path) -> Self {
        let is_specs = |path: &Path| path.file_name().is_some_and(|name| name == SPECS);
        Self(match folder.parent() {
            Some(parent) if is_specs(folder) => parent.to_owned(),
            _ if folder.file_name().is_none()
                && folder
                    .join(".")
                    .canonicalize()
                    .is_ok_and(|real| is_specs(&real)) =>
            {
                folder.join("..")
            }
            _ => folder.to_owned(),
        })
    }

    /// The working folder, unless that lies inside a root's `specs/` or `verdicts/`.
    pub fn around() -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let is_root = |folder: &Path| folder.join(SPECS).is_dir() || folder.join(VERDICTS).is_dir();
        let is_inside = |folder: &Path| {
            folder
                .file_name()
                .is_some_and(|name| name == SPECS || name == VERDICTS)
        };
        let depth = here
            .ancestors()
            .take(2)
            .position(is_inside)
            .filter(|_| !is_root(&here));
        Self(depth.map_or_else(PathBuf::new, |depth| (0..=depth).map(|_| "..").collect()))
    }

    /// Never empty, so that it can be opened.
    pub fn path(&self) -> &Path {
        if self.0.as_os_str().is_empty() {
            Path::new(".")
        } else {
            &self.0
        }
    }

    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.join(path)
    }

    pub fn specs(&self) -> PathBuf {
        self.join(SPECS)
    }

    pub fn verdicts(&self) -> PathBuf {
        self.join(VERDICTS)
    }

    /// What git ignores and no gate owns.
    pub fn work(&self) -> PathBuf {
        self.verdicts().join(".work")
    }

    /// In `specs/`, unless it stands in the root itself.
    pub fn gate(&self, name: &str) -> Result<Place> {
        let in_specs = Place::new(self.clone(), self.specs(), name)?;
        let beside = Place {
            folder: self.0.clone(),
            ..in_specs.clone()
        };
        let is_sealed = |place: &Place| place.path(&RecordFile::Seal).exists();
        let stands_beside = !is_sealed(&in_specs)
            && (is_sealed(&beside) || (!in_specs.spec().exists() && beside.spec().exists()));
        Ok(if stands_beside { beside } else { in_specs })
    }

    /// Every name that has a spec, a seal or any part of a record.
    pub fn names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let is_gate = |name: &str| {
            let document = Document::read(&self.join(format!("{name}.toml")));
            document.is_ok_and(|document| document.value.get("ladder").is_some())
        };
        for file in list(&self.specs()) {
            names.extend(
                file.strip_suffix(".toml")
                    .or(file.strip_suffix(".seal"))
                    .map(str::to_owned),
            );
        }
        for file in list(self.path()) {
            let draft = file.strip_suffix(".toml").filter(|name| is_gate(name));
            names.extend(draft.or(file.strip_suffix(".seal")).map(str::to_owned));
        }
        for file in list(&self.verdicts()).filter(|file| file != "README.md") {
            let folder = self
                .verdicts()
                .join(&file)
                .is_dir()
                .then_some(file.as_str());
            names.extend(folder.or(file.strip_suffix(".md")).map(str::to_owned));
        }
        names
    }

    /// The gates of [`Self::names`] whose names can be gates' names.
    pub fn gates(&self) -> Vec<Place> {
        self.names()
            .iter()
            .filter_map(|name| self.gate(name).ok())
            .collect()
    }
}

fn list(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(|name| !name.starts_with('.'))
}
