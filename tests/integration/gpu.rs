//! These tests cover `--device`. With the feature `gpu` they need an adapter, and Mesa's lavapipe is enough.

use crate::java::*;
use crate::repo::Repo;

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_the_feature_says_so() {
    let repo = Repo::with(&[TOTAL]);
    for command in [&["scan"][..], &["train", "src"], &["eval", "src"], &["replay"]] {
        repo.run(&[command, &["--device=gpu"]].concat()).assert_fails_with(&["--features gpu"]);
    }
    assert_eq!(repo.class("src/B.java", &[TOTAL]).scan(&["--device=auto"]), ["exact B.total ~ A.total"]);
}

#[cfg(feature = "gpu")]
#[test]
fn both_devices_give_the_same_findings() {
    let folder = crate::training::with_projects();
    folder.class("A.java", &[TOTAL, SETTINGS, RETRY]).class("B.java", &[TOTAL_EDITED, SEARCH, SETTINGS]);
    let [cpu, gpu] = ["--device=cpu", "--device=gpu"].map(|device| folder.scan_json(&["--all", device]));
    assert_eq!(gpu.findings()[..2], ["exact A.settings ~ B.settings", "edited A.total ~ B.due"]);
    assert_eq!(gpu.stdout, cpu.stdout);
}

#[cfg(feature = "gpu")]
#[test]
fn training_on_the_gpu_lowers_the_loss_and_its_model_works_on_both() {
    let folder = Repo::plain();
    crate::data_sets::write_set(&folder, "set", &crate::data_sets::copies_and_strangers(100));
    let training = folder.run(&["train", "set", "--arch=lenet", "--epochs=6", "--learning-rate=0.001", "--device=gpu"]);
    let rows = training.stdout.lines().skip(2).take(6);
    let losses: Vec<f64> = rows.map(|row| row.split_whitespace().nth(1).unwrap().parse().unwrap()).collect();
    assert!(losses.len() == 6 && losses[5] < 0.8 * losses[0], "{}{}", training.stdout, training.stderr);
    let [cpu, gpu] = ["--device=cpu", "--device=gpu"]
        .map(|device| folder.run(&["eval", "set", "--model=clonebot.model", "--format=json", device]).json());
    assert_eq!(cpu, gpu);
}

#[cfg(feature = "gpu")]
#[test]
fn the_default_network_learns_the_same_on_the_gpu() {
    use clonebot::model::{DeviceChoice, Processor, Relation};
    use clonebot::support::Silent;
    use clonebot::train::{Data, Pace, Trainer};

    let folder = Repo::plain();
    crate::data_sets::write_set(&folder, "set", &crate::data_sets::copies_and_strangers(100));
    let [cpu, gpu] = [DeviceChoice::Cpu, DeviceChoice::Gpu].map(|device| {
        let trainer = Trainer {
            data: Data { folders: &[folder.root.join("set")], labels: None },
            pace: Pace { seed: 1, epochs: Some(1), learning_rate: None },
            processor: &Processor::new(device).unwrap(),
            progress: &Silent,
        };
        trainer.train::<Relation>().unwrap().losses.validation
    });
    assert!(gpu[1] < gpu[0] / 2.0 && (gpu[1] - cpu[1]).abs() < 0.01, "{gpu:?}, and on the CPU {cpu:?}");
}

#[cfg(all(feature = "gpu", target_os = "linux"))]
#[test]
fn without_an_adapter_gpu_is_an_error_and_auto_takes_the_cpu() {
    let repo = Repo::with(&[TOTAL]);
    let scan = |device: &str| {
        let mut command = repo.class("src/B.java", &[TOTAL]).command(crate::repo::CLONEBOT);
        command.env("VK_ICD_FILENAMES", "/absent").env("__EGL_VENDOR_LIBRARY_FILENAMES", "/absent");
        crate::repo::Run::of(command.args(["scan", "--format=json", device]))
    };
    scan("--device=gpu").assert_fails_with(&["no GPU can be used", "--device cpu"]);
    assert_eq!(scan("--device=auto").findings(), ["exact B.total ~ A.total"]);
}
