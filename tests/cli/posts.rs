//! The shipped packs on posts and chat messages, with their handles, hashtags and faces.

use crate::writing::{assert_rewrites, transfer};

#[test]
fn a_reply_is_rewritten_alike_after_a_handle() {
    for reply in [
        "can u check the build",
        "thx for the fix",
        "yeah it's done",
        "pls rebase",
        "fyi the build's broken",
        "why isn't it merged",
    ] {
        let bare = transfer("formal", reply);
        assert_ne!(bare, reply);
        for handles in ["@sam", "@sam @jo"] {
            assert_eq!(
                transfer("formal", &format!("{handles} {reply}")),
                format!("{handles} {bare}")
            );
        }
    }
}

#[test]
fn a_handle_or_a_time_is_a_subject_only_where_the_writer_made_it_one() {
    assert_rewrites(
        "formal",
        &[
            ("@sam broke the build again", "@sam broke the build again."),
            ("@sam is gonna be late", "@sam is going to be late."),
            ("@sam and @jo can't come", "@sam and @jo cannot come."),
            ("@sam and i can't come", "@sam and I cannot come."),
            ("@sam has it, i think", "@sam has it, I think."),
            ("10:30 good for u?", "Is 10:30 good for you?"),
            ("@sam too late now", "@sam too late now."),
            ("@sam yay ok! it's done", "@sam It is finished."),
        ],
    );
}

#[test]
fn what_trails_a_post_after_an_emoji_gets_no_mark() {
    let bare = transfer("formal", "it's been a long week");
    for tail in [":( https://example.org/a", "😭 #work #tired", ":) @sam"] {
        assert_eq!(
            transfer("formal", &format!("it's been a long week {tail}")),
            format!("{bare} {tail}")
        );
    }
    assert_eq!(
        transfer("formal", "it's all at 👉 https://example.org/a"),
        "It is all at 👉 https://example.org/a."
    );
}

#[test]
fn a_face_stands_after_a_new_stop_and_takes_the_place_of_a_comma() {
    assert_rewrites(
        "formal",
        &[
            ("i'm so happy for u :) xx", "I am very happy for you. :)"),
            (
                "it's all wet here :( was hoping to go out",
                "It is all wet here. :( I was hoping to go out.",
            ),
            ("oh no :( sorry to hear that", ":( I am sorry to hear that."),
            (
                "it's raining :( but i'll come",
                "It is raining :( but I will come.",
            ),
            (
                "thanks for being so kind!:)",
                "Thank you for being so kind. :)",
            ),
        ],
    );
}

#[test]
fn a_mark_after_a_name_gets_its_space() {
    assert_rewrites(
        "formal",
        &[
            ("hi Sam,how r u", "Hello Sam, how are you?"),
            ("Was it Dana?...Let me know.", "Was it Dana? Let me know."),
        ],
    );
}
