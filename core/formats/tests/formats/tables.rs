use netloom_formats::table::{Calendar, cases, write};
use netloom_formats::{open, read};
use netloom_model::{Document, Location, Workflow};

fn listed(text: &str) -> Result<Document, netloom_model::Problem> {
    let mut document = Document::new("", Workflow::default());
    cases::read(text, &mut document).map(|_| document)
}

#[test]
fn a_case_list_reads_the_same_however_it_is_saved() {
    let clean = listed("case,arrival,deadline,route\na,0,105.5,\"Pay, File\"\nb,90,,").unwrap();
    assert_eq!(
        (clean.cases[0].route.len(), clean.cases[1].arrival.value(), clean.cases[1].deadline),
        (2, 90.0, None)
    );
    for text in [
        "Cases of May;;;\r\n\r\nCase;ARRIVAL;Deadline;Route\r\na;0;105,5;Pay, File\r\n;;;\r\nb;90;;\r\n",
        "route\tcase\tarrival (h)\tdeadline\tnote\nPay > File\ta\t0\t105.5 min\turgent\n\tb\t1.5",
        "sep=|\ncase | arrival | due | route\na | 0:00 | 1:45:30 | Pay; File\nb | 5400 s",
    ] {
        assert_eq!(listed(text).unwrap(), clean, "{text}");
    }
}

#[test]
fn calendar_dates_count_from_the_first_arrival() {
    for dates in [
        "2027-01-04 09:00;2027-01-13T13:30:00",
        "04/01/2027 09:00;13/01/2027 13:30",
        "1/4/27 9:00 AM;1/13/27 1:30 PM",
        "4.1.2027 9:00;13.01.2027 13:30:00",
        "4 Jan 2027 09:00;January 13, 2027 13:30",
    ] {
        let document = listed(&format!("arrival;deadline\n{dates}")).unwrap();
        let (calendar, deadline) = (Calendar::new(&document), document.cases[0].deadline.unwrap());
        assert_eq!(
            (deadline.value(), calendar.show(0)),
            (9.0 * 1440.0 + 270.0, "2027-01-04 09:00".into()),
            "{dates}"
        );
        assert_eq!(calendar.read(&calendar.show(deadline.millionths() as i64), true), Ok(deadline));
    }
}

#[test]
fn a_doubtful_or_wrong_list_is_refused_at_its_cell() {
    for (rows, line, column, cause) in [
        ("04/01/2027,05/01/2027", 2, 1, "either number could be the month"),
        ("13/01/2027,01/14/2027", 2, 2, "not a date that fits"),
        ("0,\n2027-01-04,", 3, 1, "not a date that fits"),
        ("\"1,500\",", 2, 1, "decimals or thousands"),
        ("1,5,100", 2, 3, "more cells"),
        ("0,\n200,105", 3, 2, "before the arrival"),
        ("-1,", 2, 1, "not a time"),
    ] {
        let problem = listed(&format!("arrival,deadline\n{rows}")).unwrap_err();
        assert!(
            problem.cause.contains(cause) && problem.location == Some(Location::Text { line, column }),
            "{rows}: {problem}"
        );
    }
}

#[test]
fn a_days_deadline_is_at_its_end_and_times_of_day_stay_times_of_day() {
    assert_eq!(
        listed("arrival,due\n2027-01-04,2027-01-04").unwrap().cases[0].deadline.unwrap().value(),
        1440.0
    );
    for row in ["9:00 AM,1:30 PM", "09:00,13:30"] {
        let document = listed(&format!("arrival,due\n{row}")).unwrap();
        assert_eq!(
            Calendar::new(&document).show(document.cases[0].deadline.unwrap().millionths() as i64),
            "13:30"
        );
    }
    assert_eq!(
        listed("arrival\r\n\r\n5\r\nsoon\r\n").unwrap_err().location,
        Some(Location::Text { line: 4, column: 1 })
    );
}

#[test]
fn columns_that_guards_read_become_data_and_the_others_are_named() {
    let mut document = read(b"A xor-split: i -> a b; B: a -> o; C: b -> o", "").unwrap();
    document.workflows[0].arcs[1].guard = r#"net_amount > 1000 && !vip && kind == "Client""#.into();
    let text = "Invoice No;Received;Due by;Net amount (EUR);VIP;Kind;Client\nA-1;0;9;1.200,50 €;TRUE;007;Ada\nA-2;1;9;1,5;;;Bo";
    assert_eq!(
        cases::read(text, &mut document).unwrap(),
        ["Left out, since no guard or activity reads it: “Client”."]
    );
    let cases = Vec::from_iter(document.cases.iter().map(|case| {
        (&*case.name, case.deadline.is_some(), serde_json::from_str::<serde_json::Value>(&case.data).unwrap())
    }));
    let json = [
        serde_json::json!({"net_amount": 1200.5, "vip": true, "kind": "007"}),
        serde_json::json!({"net_amount": 1.5}),
    ];
    assert_eq!(cases, [("A-1", true, json[0].clone()), ("A-2", true, json[1].clone())]);
    let mut data = |rows: &str| {
        cases::read(&format!("Client No;arrival;net amount;vip;kind\n{rows}"), &mut document).unwrap();
        serde_json::from_str::<serde_json::Value>(&document.cases[0].data).unwrap()
    };
    assert_eq!(
        data("7;0;5.000;no;100\n7;0;1.500.000"),
        serde_json::json!({"net_amount": 5000, "vip": false, "kind": "100"})
    );
    assert_eq!(data("7;0;5.000\n7;0;0.125")["net_amount"], 5.0);
    assert!(
        cases::read("arrival;net amount\n0;1,200", &mut document)
            .unwrap_err()
            .cause
            .contains("decimals or thousands")
    );
}

#[test]
fn a_task_table_opens_as_a_workflow() {
    let clean = read(
        b"task,shortest,longest,after,Desk (2),Clerk (100%)\nA,5,15,,1,\nB,1.5,1.5,,,30\nC,0,0,\"A, B\",2,40",
        "",
    )
    .unwrap();
    let typed = "Plan\n\nTask\tDuration\tAfter\tDesk [2]\tClerk (100 %)\nA\t5–15\t-\t1\t0\nB\t90 s\t\t\t30%\nC\t0\ta;b\t2\t40";
    assert_eq!(read(typed.as_bytes(), "").unwrap(), clean);
    let (net, tasks) = (clean.lower(0).unwrap().net, &clean.workflows[0].tasks);
    assert!(net.ends().is_ok() && tasks[3].silent);
    assert_eq!(
        (tasks[2].role.as_deref(), tasks[2].needs[0].amount.value(), net.place_count()),
        (Some("Desk"), 40.0, 6)
    );
    for (text, cause) in [
        ("A,1,B,\nB,1,A,", "in a circle"),
        ("A,1,,\nTotal,2,,", "looks like a sum"),
        ("A,1,Z,", "no task “Z”"),
        ("A,1,,\na,1,,", "no name of its own"),
        ("A,9-2,,", "exceeds"),
        ("A,1,,some", "not an amount"),
    ] {
        assert!(
            read(format!("task,duration,after,Desk (1)\n{text}").as_bytes(), "")
                .unwrap_err()
                .cause
                .contains(cause),
            "{text}"
        );
    }
}

#[test]
fn a_case_list_is_no_workflow_but_reaches_the_page() {
    assert!(read(b"arrival\n0", "").unwrap_err().cause.contains("list of cases"));
    assert_eq!(open(b"arrival\n0", "").unwrap().carried(), Some("arrival\n0"));
}

#[test]
fn written_cells_never_run() {
    assert_eq!(write(&[["=1+1", "-2.5", "-x", "a,b"].map(String::from).into()]), "'=1+1,-2.5,'-x,\"a,b\"\n");
}

fn read_durations(text: &str) -> Result<Vec<(f64, f64)>, netloom_model::Problem> {
    let document = read(text.as_bytes(), "")?;
    let durations = document.workflows[0].tasks.iter().filter_map(|task| task.duration);
    Ok(durations.map(|(shortest, longest)| (shortest.value(), longest.value())).collect())
}

fn read_arrivals(text: &str) -> Vec<f64> {
    let document = listed(text).unwrap_or_else(|problem| panic!("{text}: {problem}"));
    document.cases.iter().map(|case| case.arrival.value()).collect()
}

#[test]
fn a_duration_is_read_in_each_spelling() {
    for (cell, expected) in [
        ("1-2 h", (60.0, 120.0)),
        ("2 to 3 days", (2880.0, 4320.0)),
        ("30 min – 2 h", (30.0, 120.0)),
        ("1 h 30 min", (90.0, 90.0)),
        ("5.5E+00", (5.5, 5.5)),
        ("5E-01-2.5e1", (0.5, 25.0)),
        ("0.3333333333", (0.333333, 0.333333)),
        ("1.200", (1.2, 1.2)),
        ("1 200", (1200.0, 1200.0)),
    ] {
        assert_eq!(read_durations(&format!("task,duration\nA,{cell}")), Ok(vec![expected]), "{cell}");
    }
    assert_eq!(read_durations("Activity,Duration in days\nA,12-24 h"), Ok(vec![(0.5, 1.0)]));
    assert_eq!(read_durations("task,min,max\nA,1,2 h"), Ok(vec![(60.0, 120.0)]));
    assert_eq!(read_durations("task,duration,unit\nA,2,hours\nB,3,"), Ok(vec![(120.0, 120.0), (3.0, 3.0)]));
    assert!(
        read_durations("task,duration (working days)\nA,1").unwrap_err().cause.contains("not a unit of time")
    );
}

#[test]
fn other_numbers_tell_whether_a_sign_marks_decimals_or_thousands() {
    let read_last =
        |rows: &str| read_durations(&format!("task;duration\n{rows}")).map(|all| all[all.len() - 1].0);
    assert_eq!(read_last("A;5,5\nB;1.200"), Ok(1200.0));
    assert_eq!(read_last("A;5,5\nB;1,200"), Ok(1.2));
    assert_eq!(read_last("A;5.5\nB;1,200"), Ok(1200.0));
    assert_eq!(read_last("A;5.5\nB;1.200"), Ok(1.2));
    for rows in ["A;5\nB;1.200", "A;5,5\nB;2.5\nC;1.200"] {
        assert!(read_last(rows).unwrap_err().cause.contains("decimals or thousands"), "{rows}");
    }
    assert_eq!(read_arrivals("case;arrival\nA;0,5\nB;1.200"), [0.5, 1200.0]);
}

#[test]
fn roles_marks_and_ids_give_the_same_workflow_as_a_clean_table() {
    let clean = read(b"task,duration,after,Clerk (1),Boss (100%)\nA,1,,1,\nB,2,A,,50\nC,3,\"A,B\",1,100", "")
        .unwrap();
    for text in [
        "ID,Task,Duration,Immediate Predecessor(s),Clerk (1),Boss (100%)\n7,A,1,none,x,-\n8,B,2,7,,50%\n9,C,3,7 8,X,x",
        "Task,Task Name,Time,Predecessors,Role\n1,A,1,–,Clerk\n2,B,2,1,Boss [50%]\n3,C,3,1; 2,clerk + Boss",
    ] {
        assert_eq!(read(text.as_bytes(), "").unwrap(), clean, "{text}");
    }
    let marked = read(b"task,duration,after,Clerk\nA,1,,x", "").unwrap();
    assert_eq!(marked.resources, clean.resources[..1]);
    assert!(marked.omissions[0].text.contains("one unit: “Clerk”"));
    let unmarked = read(b"task,duration,after,Clerk\nA,1,,2", "").unwrap_err();
    assert!(unmarked.cause.contains("“Clerk” gives no capacity"), "{unmarked}");
}

#[test]
fn remarks_and_totals_are_left_out_by_name() {
    let document = read(b"task,duration,after,Note\nA,1,,soon\nB,2,A,\nTotal,3,,", "").unwrap();
    let notes = Vec::from_iter(document.omissions.iter().map(|omission| &*omission.text));
    assert_eq!(document.workflows[0].tasks.len(), 2);
    assert!(notes[0].starts_with("Line 4 is left out") && notes[1].contains("“Note”"), "{notes:?}");
    for total in ["Total,7", "TOTAL:,", "Total minutes,7", ",Sum"] {
        assert_eq!(read_arrivals(&format!("case,arrival\nA,2\nB,5\n{total}")), [2.0, 5.0]);
    }
    assert!(listed("case,arrival\nA,2\nTotal,9").unwrap_err().cause.contains("looks like a sum"));
    assert_eq!(read_arrivals("nr,case,arrival\n1,A,2\n2,B,5\n3,Total,7"), [2.0, 5.0]);
    let count_tasks =
        |rows: &str| read_durations(&format!("task,duration,after\n{rows}")).map(|all| all.len());
    assert_eq!(count_tasks("A,1,\nB,2,\nProject total,3,"), Ok(2));
    assert_eq!(count_tasks("Total,2,\nPrint,3,Total"), Ok(2));
    assert_eq!(count_tasks("Load,2,\nSum,2,\nPrint,3,Load"), Ok(3));
    assert!(count_tasks("A,1,\nB,5,\nTotal duration,5,").is_err());
}

#[test]
fn dates_that_would_be_misread_are_refused_with_their_cause() {
    for (text, cause) in [
        ("arrival date,arrival time\n2027-01-04,0900", "do not hold a date and a time"),
        ("arrival day,arrival time\n1,09:00\n2,10:30", "do not hold a date and a time"),
        ("arrival\n46391.375\n46391.5", "serial dates"),
        ("arrival\n2027-01-04 09:00 EST", "time zone “EST”"),
    ] {
        assert!(listed(text).unwrap_err().cause.contains(cause), "{text}");
    }
    assert_eq!(read_arrivals("arrival (min)\n46391"), [46391.0]);
}

#[test]
fn two_arrivals_are_two_hours_apart_in_each_spelling() {
    for text in [
        "case,arrival date,arrival time\nA,2027-03-01,23:00\nB,2027-03-02,01:00",
        "Date,Case,Arrival\n1 Mar 2027,A,11 pm\n2 Mar 2027,B,1:00 a.m.",
        "time,case,arrival date\n23:00,A,2027-03-01\n01:00,B,2027-03-02",
        "arrival date,weekday,time\n2027-03-01,Mon,23:00\n2027-03-02,Tue,01:00",
        "arrival date,arrival time\n2027-03-01 00:00:00,09:00+01:00\n2027-03-01 00:00:00,10:00Z",
        "Received,Time\n13/03/27,23:00\n14/03/27,1:00",
        "arrival\n2027-03-01T09:00:00+01:00\n2027-03-01T10:00:00Z",
        "arrival\n2027-03-01 09:00 -0500\n2027-03-01 16:00 UTC",
        "arrival\n11:00 a.m.\n1:00\u{202F}p.m.",
        "arrival (yy-mm-dd)\n27-01-04 23:00\n27-01-05 1:00",
        "arrival (mm/dd/yyyy)\n1/4/2027 23:00\n1/5/2027 1:00",
        "arrival\nMon, 4th January 2027 at 23:00\n5-Jan-27 1:00",
    ] {
        let arrivals = read_arrivals(text);
        assert_eq!(arrivals[1] - arrivals[0], 120.0, "{text}");
    }
}

#[test]
fn a_zone_is_kept_for_logs_and_may_not_be_missing_from_some_dates() {
    let calendar = Calendar::new(&listed("arrival\n1970-01-02T01:00:00+01:00").unwrap());
    assert_eq!((calendar.show(0), calendar.stamp(0)), ("1970-01-02 01:00".into(), Ok(86_400_000)));
    assert!(
        listed("arrival\n2027-03-01 09:00Z\n2027-03-01 11:00").unwrap_err().cause.contains("no time zone")
    );
}

#[test]
fn a_short_year_that_could_come_first_is_refused() {
    for rows in ["27-01-04\n27-01-05", "27/01/04\n27/01/05"] {
        assert!(
            listed(&format!("arrival\n{rows}")).unwrap_err().cause.contains("could be the year"),
            "{rows}"
        );
    }
}

#[test]
fn a_named_encoding_applies_only_to_text_that_is_not_utf_8() {
    let encoding = netloom_formats::encoding::Encoding::for_label(b"windows-1252").unwrap();
    for bytes in [b"task,duration\nPr\xFCfen,1".to_vec(), "task,duration\nPrüfen,1".into()] {
        let document = read(&netloom_formats::encoding::transcode(bytes, encoding).unwrap(), "").unwrap();
        assert_eq!(document.workflows[0].tasks[0].name, "Prüfen");
    }
}
