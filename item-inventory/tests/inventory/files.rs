//! What a save does to the file that is there.

use std::fs;

use item_inventory::*;

use crate::common::*;

fn save() -> Save {
    with([ContainerSpec::list(4)]).0.save().unwrap()
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    save().write(&file).unwrap();
    let length = fs::metadata(&file).unwrap().len();
    assert_eq!(Save::read_with_limit(&file, length).unwrap().to_json(), save().to_json());
    assert_eq!(
        Save::read_with_limit(&file, length - 1).unwrap_err().to_string(),
        format!("{}: this save is larger than the limit of {} bytes", file.display(), length - 1)
    );
}

#[test]
fn a_read_only_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.json");
    fs::write(&file, "kept").unwrap();
    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    let error = save().write(&file).unwrap_err();
    assert_eq!(error.to_string(), format!("{}: the file is read-only", file.display()));
    assert_eq!(fs::read_to_string(&file).unwrap(), "kept");
}

#[test]
fn a_group_with_a_file_that_cannot_be_replaced_is_not_written_at_all() {
    let (path, mut world) = (tempfile::tempdir().unwrap(), crate::operations::town());
    let coins = create(&mut world, "coin", 9, ANN);
    world.transact(|tx| tx.move_part(coins, 4, BOB)).unwrap();
    fs::write(path.path().join("2.json"), r#"{"format":3}"#).unwrap();

    let mut folder = SaveFolder::open(&path).unwrap();
    let error = folder.write(&world.save_group(ANN).unwrap()).unwrap_err();
    assert!(error.to_string().contains("2.json: this save has format 3"), "{error}");
    assert!(folder.read(ANN).unwrap().is_none());
}

#[test]
fn a_folder_is_open_once_at_a_time() {
    let path = tempfile::tempdir().unwrap();
    let first = SaveFolder::open(&path).unwrap();
    let error = SaveFolder::open(&path).unwrap_err();
    assert!(error.to_string().contains("is open already"), "{error}");
    drop(first);
    SaveFolder::open(&path).unwrap();
}

#[test]
fn an_earlier_save_does_not_replace_a_later_one() {
    let (path, mut world) = (tempfile::tempdir().unwrap(), crate::operations::town());
    let coins = create(&mut world, "coin", 9, ANN);
    let earlier = world.save_group(ANN).unwrap();
    world.transact(|tx| tx.move_part(coins, 4, BOB)).unwrap();
    let later = world.save_group(ANN).unwrap();

    let mut folder = SaveFolder::open(&path).unwrap();
    (0..2).for_each(|_| folder.write(&later).unwrap());
    let error = folder.write(&earlier).unwrap_err();
    assert!(error.to_string().contains("1.json: a later save came first"), "{error}");
    let stored = folder.read(ANN).unwrap().unwrap();
    assert_eq!(stored.to_json(), world.save_owner(ANN).unwrap().to_json());
}

#[test]
fn a_copy_of_another_owners_file_is_refused() {
    let path = tempfile::tempdir().unwrap();
    save().write(path.path().join("2.json")).unwrap();
    let error = SaveFolder::open(&path).unwrap().read(BOB).unwrap_err().to_string();
    assert!(error.contains("2.json: containers[0].owner: this file is for owner 2"), "{error}");
}

#[test]
fn what_a_file_manager_leaves_in_a_journal_is_passed_over() {
    let path = tempfile::tempdir().unwrap();
    let journal = path.path().join(".journal");
    fs::create_dir_all(journal.join("New folder")).unwrap();
    save().write(journal.join("1.json")).unwrap();
    for stray in [".DS_Store", "._1.json", "Thumbs.db", "1 copy.json", "01.json"] {
        fs::write(journal.join(stray), b"\0\x05").unwrap();
    }
    let stored = SaveFolder::open(&path).unwrap().read(ANN).unwrap().unwrap();
    assert_eq!((stored.to_json(), journal.exists()), (save().to_json(), false));
}

#[test]
fn a_group_is_written_to_a_path_longer_than_windows_allows_by_default() {
    let (root, mut world) = (tempfile::tempdir().unwrap(), crate::operations::town());
    let coins = create(&mut world, "coin", 9, ANN);
    world.transact(|tx| tx.move_part(coins, 4, BOB)).unwrap();
    let path = root.path().join("Épée ".repeat(30).trim()).join("s".repeat(150));

    let mut folder = SaveFolder::open(path).unwrap();
    folder.write(&world.save_group(ANN).unwrap()).unwrap();
    let stored = folder.read(BOB).unwrap().unwrap();
    assert_eq!(stored.to_json(), world.save_owner(BOB).unwrap().to_json());
}

#[cfg(windows)]
#[test]
fn a_write_waits_for_a_program_that_has_the_file_open() {
    use std::os::windows::fs::OpenOptionsExt;

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.json");
    // Sharing nothing blocks the first read. Sharing reads and writes blocks only the rename.
    for shared in [0, 3] {
        world().save().unwrap().overwrite(&file).unwrap();
        let scanner = fs::File::options().read(true).share_mode(shared).open(&file).unwrap();
        assert!(fs::remove_file(&file).is_err());
        std::thread::spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(200));
            drop(scanner);
        });
        save().overwrite(&file).unwrap();
        assert_eq!(Save::read(&file).unwrap().to_json(), save().to_json());
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::Permissions;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::path::Path;

    use super::*;

    fn mode(file: &Path) -> u32 {
        fs::metadata(file).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_new_file_has_the_usual_mode_and_an_old_one_keeps_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let [file, usual] = ["world.json", "usual"].map(|name| folder.path().join(name));
        fs::write(&usual, "").unwrap();
        save().write(&file).unwrap();
        assert_eq!(mode(&file), mode(&usual));
        fs::set_permissions(&file, Permissions::from_mode(0o662)).unwrap();
        world().save().unwrap().overwrite(&file).unwrap();
        assert_eq!(mode(&file), 0o662);
    }

    #[test]
    fn a_link_is_followed_even_to_a_file_that_is_not_there_yet() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for (link, target) in [("b", "real"), ("a", "b"), ("far", "gone/real"), ("loop", "loop")] {
            symlink(target, path(link)).unwrap();
            assert_eq!(save().write(path(link)).is_ok(), matches!(link, "a" | "b"));
            assert!(path(link).is_symlink());
        }
        assert_eq!(Save::read(path("real")).unwrap().to_json(), save().to_json());
    }

    #[test]
    fn a_newer_save_that_cannot_be_read_is_left_alone() {
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&file, r#"{"format":3}"#).unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o200)).unwrap();
        assert!(save().overwrite(&file).is_err());
        fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), r#"{"format":3}"#);
    }
}
