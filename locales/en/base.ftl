cancelled = cancelled
line_n = line { $n }
help_line = help: { $help }
it_cannot_be_read_from_here = it cannot be read from here
open_it_together_with_the_file = open it together with the file that names it
larger_than_the_limit = it is larger than the limit of { $limit }
cannot_read = cannot read it: { $cause }
cannot_write = cannot write it: { $cause }
unknown_language_name = unknown language { $name }
n_steps = { $n } { $n ->
        [one] step
       *[other] steps
    }
choose_from_names = choose from: { $names }
unknown_encoding_name = unknown encoding { $name }
save_it_as_plain_text = save it as plain text in UTF-8, or name its encoding, as in --encoding utf-16le
it_is_not_a_text_file = it is not a text file in { $encoding }
file_was_read_as_encoding = { $file } was read as { $encoding }. If its words look wrong, save it as UTF-8 or give --encoding.
k_can_mean_two_things = k can mean two things: write `stiffness` (N/m) or `damping` (1/s)
use_straight_quotes = use straight quotes (") in place of curly ones
did_you_mean_name = did you mean { $name }?
archive_cannot_be_read = the archive cannot be read: { $cause }
archive_has_too_many_files = the archive holds more than { $limit } files
archive_is_too_large = the archive holds more than { $limit } MB once it is unpacked
it_is_an_input = springlab reads this file, so it will not write over it
it_is_read_only = it is read-only, so it is not replaced
choose_another_path = choose another name or folder
cannot_be_written_as = this cannot be written as a .{ $extension } file
end_the_name_in = end the name in one of: { $extensions }
a_folder_is_no_file = this writes a folder of files, and not one .{ $extension } file
name_a_folder = name a folder, with no extension
archive_is_locked = the archive is locked with a password
save_it_without_a_password = save it again without a password
compression_is_not_read = it is packed with { $method }, which springlab does not read
n_runs = { $n } { $n ->
        [one] run
       *[other] runs
    }
