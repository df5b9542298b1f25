//! `items sheet`, on workbooks that other programs have written.

use std::io::{Cursor, Write};
use std::process::Command;
use std::sync::Mutex;

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet, XlsxError};
use zip::write::SimpleFileOptions;

use super::{BASE, Desk};

fn save(
    desk: &Desk,
    header: &[&str],
    fill: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>,
) {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes to self").unwrap();
    let sheet = workbook.add_worksheet().set_name("gear").unwrap();
    fill(sheet.write(0, 0, "Spring").unwrap().write_row(2, 0, header.iter().copied()).unwrap())
        .unwrap();
    workbook.save(desk.path("a.xlsx")).unwrap();
}

impl Desk {
    /// Has LibreOffice open a file, calculate it, and save it in another format.
    pub(super) fn convert(&self, file: &str, format: &str) {
        // Two first starts of a new installation can crash, even with profiles of their own.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock();
        let profile = format!("-env:UserInstallation=file://{}", self.path("profile").display());
        let mut office = Command::new("soffice");
        // With no dialog to ask, it would not take the file for UTF-8.
        office.args(file.ends_with(".csv").then_some("--infilter=CSV:44,34,76"));
        let output = office
            .args([&profile, "--headless", "--convert-to", format, file])
            .current_dir(self.0.path())
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    /// Puts a formula in place of each of these numbers in a workbook, by way of LibreOffice.
    pub(super) fn calculate(&self, stem: &str, formulas: &[(&str, &str)]) {
        self.convert(&format!("{stem}.xlsx"), "fods");
        let mut text = self.read(&format!("{stem}.fods"));
        for (number, formula) in formulas {
            let cell = format!(
                r#"office:value-type="float" office:value="{number}" calcext:value-type="float">"#
            );
            let start = text.find(&cell).expect(number);
            let end = start + text[start..].find("</table:table-cell>").unwrap();
            text.replace_range(start..end, &format!(r#"table:formula="of:={formula}">"#));
        }
        self.write(&format!("{stem}.fods"), text);
        self.convert(&format!("{stem}.fods"), "xlsx");
    }
}

#[test]
fn a_formula_counts_by_its_saved_value() {
    let desk = Desk::new(BASE);
    save(&desk, &["id", "Weight.weight", "Stack.max"], |sheet| {
        let [weight, max] = [("=25*1.1", "27.500000000000004"), ("=100*1.1", "110.00000000000001")]
            .map(|(text, value)| Formula::new(text).set_result(value));
        sheet.write(3, 0, 7)?.write(3, 1, weight)?.write(3, 2, max)
    });
    desk.ok("sheet apply a.xlsx");
    assert_eq!(
        desk.read("items/a.toml").trim(),
        "[7.fragments]\nStack = { max = 110 }\nWeight = { weight = 27.5 }"
    );
}

#[test]
fn a_cell_that_has_lost_its_value_is_refused() {
    let desk = Desk::new(BASE);
    save(
        &desk,
        &["id", "Weight.weight", "Stack.max", "Display.name", "Display.description"],
        |sheet| {
            sheet.write(3, 0, "bolt")?.write(3, 1, Formula::new("=1+1"))?.write(
                3,
                2,
                Formula::new("=1/0").set_result("#DIV/0!"),
            )?;
            sheet
                .write_number_with_format(3, 3, 46024, &Format::new().set_num_format("d-mmm"))?
                .write(3, 4, 12_345_678_901_234_567_f64)
        },
    );
    let parts = [
        "gear!B4: bolt.Weight.weight: its formula has not been",
        "gear!C4",
        "#DIV/0!",
        "gear!D4",
        "the date 2026-01-02",
        "gear!E4",
        "only 15 digits",
    ];
    desk.refuses("sheet apply a.xlsx", &parts);
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/workbook.xml", SimpleFileOptions::default()).unwrap();
    archive.write_all(b"<workbook/>").unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    let size = bytes.windows(4).position(|own| own == b"PK\x01\x02").unwrap() + 24;
    bytes[size..size + 4].copy_from_slice(&(513_u32 << 20).to_le_bytes());
    let desk = Desk::new(BASE);
    desk.write("a.xlsx", bytes);
    desk.refuses("sheet apply a.xlsx", &["limit of 512 MiB"]);
    desk.write("a.xlsx", "id\nbolt\n");
    desk.refuses("sheet apply a.xlsx", &["not an `.xlsx` workbook"]);
}

#[test]
#[ignore = "needs LibreOffice"]
fn what_libreoffice_saves_has_only_the_edits() {
    let odd = "['007'.fragments]\nDisplay = { name = '=1+1', description = \"1/2\\n@b\" }\nWeight = { weight = 123456789.123456 }\nSize = { shape = ['#', '#'], rotatable = true }\n";
    let base = format!("{BASE}{odd}");
    let desk = Desk::new(&base);
    desk.ok("sheet export b.csv");
    desk.convert("b.csv", "xlsx");
    desk.convert("b.xlsx", "csv:Text - txt - csv (StarCalc):59,34,76");
    assert!(desk.read("b.csv").contains("id;extends;"));
    assert_eq!(desk.ok("sheet apply b.csv"), "nothing to change\n");

    desk.ok("sheet export a.xlsx");
    desk.calculate("a", &[("25", "25*1.1")]);
    desk.ok("sheet apply a.xlsx");
    assert_eq!(desk.base(), base.replace("Gold = 25", "Gold = 27.5"));
}

#[test]
fn merged_cells_are_refused_only_in_the_data() {
    let desk = Desk::new(BASE);
    save(&desk, &["id", "Weight.weight", "Notes"], |sheet| {
        let plain = Format::new();
        sheet.merge_range(1, 0, 1, 2, "Title", &plain)?.write_column(3, 0, ["axe", "sword"])?;
        sheet.merge_range(3, 1, 4, 1, "2", &plain)?.merge_range(3, 2, 4, 2, "Sharp", &plain)
    });
    desk.refuses(
        "sheet apply a.xlsx --ignore Notes",
        &["gear!B4", "merged as far as gear!B5", "\n1 problem"],
    );
}
