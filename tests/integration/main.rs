//! The one test binary. Nearly every test drives the real `clonebot` in a real git repository.

mod blocks;
mod changes;
mod compare;
mod configuration;
mod data_sets;
mod errors;
mod files;
mod formats;
mod github;
mod gpu;
mod hooks;
mod html;
mod index;
mod java;
mod noise;
mod output;
mod properties;
mod replay;
mod repo;
mod repositories;
mod slips;
mod suppressions;
mod syntax;
mod training;
