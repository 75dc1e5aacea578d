//! `dc-output`, as released.

use dc_output::{Partial, destination, folder_of, is_same_file, remove_leftovers, write};
use std::fs;
use std::io::Write;

#[test]
fn a_file_appears_only_when_it_is_whole() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("out");
    write(&path, b"old")?;
    assert_eq!((destination(&path)?, folder_of(&path)), (path.clone(), folder.path()));
    assert!(is_same_file(&path, &folder.path().join("./out")));

    let mut partial = Partial::create(&path)?;
    partial.file().write_all(b"new")?;
    assert_eq!(fs::read(&path)?, b"old");
    partial.finish()?;

    // As if its program had been killed.
    std::mem::forget(Partial::create_in(folder.path(), &path)?);
    assert_eq!(fs::read_dir(&folder)?.count(), 2);
    remove_leftovers(folder.path());
    assert_eq!((fs::read_dir(&folder)?.count(), fs::read(&path)?), (1, b"new".into()));
    Ok(())
}
