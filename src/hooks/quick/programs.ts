import { mayNameRunner } from "../../checks/runners.ts";
import { endOfRun, isLetter, isListed } from "../../system/characters.ts";

// Lists of stems. A test tries every word in the source of the rules as a program, and names those that are missing here.

/** The shell's own words, and programs that run other commands. */
const READ_BY_THE_SHELL_READER =
  " alias asdf ash awk bash break builtin bundle bunx busybox caffeinate case chronic chroot chrt cmd command" +
  " composer concurrently conda continue coproc corepack cross dash declare devbox direnv do doas done doppler" +
  " dotenv elif else env esac eval exec exit fi fish flock for function gsudo gtimeout hatch hyperfine if in ionice" +
  " ksh let local mamba mapfile micromamba mise nice nix noglob nohup npx op parallel pdm pipenv pipx pixi pkexec" +
  " pnpx poetry powershell pwsh pyenv rbenv read readarray readonly return run runuser rye script select set setsid" +
  " sh shift shopt shx source ssh sshpass stdbuf strace su sudo taskset then time timeout tmux trap typeset unbuffer" +
  " unset until uv uvx watch while winpty xargs xvfb yarn zsh ";

/** Programs for which the guard has an entry. */
const WEIGHED_BY_THE_GUARD =
  " alembic amplify argocd artisan atlas aws az azcopy azd badblocks bcdedit bfg blkdiscard bq btrfs bun cacls cargo" +
  " cdk cdktf cfdisk chattr chgrp chmod chown claude clear clickhouse cockroach console copilot cp cqlsh crontab" +
  " cryptsetup curl dbmate dd del deluser deno diesel diskpart diskutil django docker doctl dotnet drizzle drop" +
  " dropdb drush duckdb eksctl etcdctl fable fd fdfind fdisk find firebase flask flux fly flyctl flyway format" +
  " gcloud gdisk gfind gh git glab goose gradle gradlew grm gsed gshred gsutil halt hcloud hdparm helm helmfile" +
  " heroku ibmcloud icacls influx init initialize install invoke k kafka keydb kill killall knex kops kubeadm" +
  " kubectl launchctl linode liquibase litecli ln loginctl lvreduce lvremove manage mariadb mc mdadm migrate mikro" +
  " mix mkdosfs mke mkfs mkntfs mkswap mongo mongorestore mongosh mv mvn mvnw mycli mysql mysqladmin mysqlsh neon" +
  " neonctl nerdctl netlify newfs node nodejs npm nvme nwipe oc oci osascript parted patch perl pg pgcli php pkill" +
  " pnpm podman poweroff premove prisma pscale psql pulumi pvcreate pvremove py pypy python rabbitmqctl rails" +
  " railway rake rclone reboot redis reg remove restart rimraf rm robocopy rsync ruby s sail sam scrub scw sd sed" +
  " sequelize serverless setfacl sfdisk sgdisk shred shutdown sls snowsql sponge sqlcmd sqlite sqlplus sqlx srm sst" +
  " stop supabase symfony systemctl takeown tar taskkill tee telinit terraform terragrunt tmutil tofu trino truncate" +
  " ts tsx turso typeorm unlink userdel usql vagrant valkey vault vercel vgremove virsh vssadmin wbadmin wipefs wmic" +
  " wp wrangler wsl yq zfs zip zpool ";

/** Besides the runners: programs that may be a check, or that name the files they write. */
const KNOWN_TO_RECEIPTS =
  " ant c compare convertfrom convertto coverage dart elixir fvm gawk get gmake groovy grunt gulp inv java julia" +
  " just lein lerna lua luajit mage make mawk measure mill mingw mvnd ninja nmake nx nyc out poe pop push resolve" +
  " rmdir rscript rush sbt sort start swift task test touch turbo valgrind where write ";

/** A program's name without folder, up to the first character that is no letter: `python` for `bin/Python3.12`. */
export function stemOf(program: string): string {
  const name = program.slice(program.lastIndexOf("/") + 1);
  return name.slice(0, endOfRun(name, 0, isLetter)).toLowerCase();
}

/** Whether the guard or its reader may make something of a program. Any other is harmless to them, whatever follows it. */
export function isWatched(program: string): boolean {
  const stem = stemOf(program);
  return stem === "" || isListed(stem, READ_BY_THE_SHELL_READER) || isListed(stem, WEIGHED_BY_THE_GUARD);
}

export function isKnownToReceipts(program: string): boolean {
  const stem = stemOf(program);
  return isListed(stem, KNOWN_TO_RECEIPTS) || mayNameRunner(stem);
}
