//! This is the one test binary. Nearly every test drives the real `clonebot` in a real git repository.

mod advice;
mod blocks;
mod changes;
mod checkouts;
mod compare;
mod configuration;
mod copied_files;
mod data_sets;
mod engine;
mod errors;
mod explain;
mod files;
mod formats;
mod github;
mod gpu;
mod hooks;
mod hostile;
mod html;
mod index;
#[cfg(unix)]
mod interruptions;
mod java;
mod launcher;
mod layering;
mod merges;
mod noise;
mod output;
#[cfg(target_os = "linux")]
mod permissions;
mod properties;
mod recipes;
mod references;
mod replay;
mod repo;
mod repositories;
mod reuse;
#[cfg(unix)]
mod shared_hooks;
mod slips;
mod suppressions;
mod syntax;
mod training;
mod unchecked;
mod views;
