# A stand-in for Apple's ps, over Linux's /proc. It takes only the options and keywords that Apple's does, and hides
# the environment of the system's own programs, as xnu does. The rest count as installed by Homebrew.
use strict;
use POSIX qw(strftime);

sub refuse { print STDERR "ps: $_[0]\n"; exit 1 }
sub slurp { open my $file, '<', $_[0] or return ''; local $/; return scalar(<$file>) // '' }

# Without a dash the options are the old ones, in which "e" shows environments.
my $old = @ARGV && $ARGV[0] =~ s/^(?!-)/-/;
my (%flag, %only, @columns);
while (my $word = shift) {
  $word =~ s/^-// or refuse("illegal argument: $word");
  while ($word =~ s/^(.)//) {
    my $letter = $1;
    if ($letter =~ /[gopU]/) {
      my @values = split /,/, length $word ? $word : shift;
      $word = '';
      if ($letter eq 'o') { push @columns, map { s/=$//r } @values } else { $only{$letter}{$_} = 1 for @values }
    } elsif ($letter =~ /[aAeEwx]/) { $flag{$letter eq 'e' && $old ? 'E' : $letter} = 1 }
    else { refuse("illegal option -- $letter") }
  }
}

my ($boot) = slurp('/proc/stat') =~ /^btime (\d+)/m;
my $printed;
for my $pid (sort { $a <=> $b } map { m{(\d+)} } glob '/proc/[0-9]*') {
  my ($name, $rest) = slurp("/proc/$pid/stat") =~ /\((.*)\) (.*)/s or next;
  my ($state, $parent, $group, $session, $tty, $foreground, @more) = split ' ', $rest;
  next if %only && !($only{p}{$pid} || $only{g}{$group} || $only{U}{(stat "/proc/$pid")[4]});
  my @argv = map { s/\n/\\012/gr } split /\0/, slurp("/proc/$pid/cmdline");
  @argv = ("($name)") unless @argv;
  my $apples = (readlink("/proc/$pid/exe") // '/bin/') =~ m{^(/usr)?/s?bin/(?!tmux|fish|node)};
  my @environment = $flag{E} && !$apples ? map { s/\n/\\012/gr } split /\0/, slurp("/proc/$pid/environ") : ();
  my %value = (
    pid => $pid, ppid => $parent, pgid => $group, tpgid => $tty ? $foreground : 0,
    state => $state . ($session == $pid ? 's' : '') . ($group == $foreground ? '+' : ''),
    tty => $tty ? sprintf('ttys%03d', $tty - (136 << 8)) : '??',
    lstart => strftime('%a %b %e %H:%M:%S %Y    ', localtime($boot + int($more[13] / 100))),
    comm => $argv[0], command => "@argv[0..$#argv]" . join('', map { " $_" } @environment),
  );
  $value{args} = $value{command};
  # A column of text is cut to 16 characters, unless it is the last.
  my @cells = map {
    my $cell = $value{$columns[$_]} // refuse("$columns[$_]: keyword not found");
    $columns[$_] =~ /id$/ ? sprintf('%5d', $cell) : $columns[$_] =~ /^comm/ && $_ < $#columns ? substr($cell, 0, 16) : $cell;
  } 0 .. $#columns;
  $printed = print "@cells\n";
}
exit !$printed;
