// Written by `bun run docs` from the tables of programs, wrappers and runners.

export const NAMES_IN_TABLE = {
  windows: ".delete [io.directory]::delete [io.file]::delete [io.file]::writeall* [microsoft.visualbasic.fileio.filesystem]::delete* add-content clear-content compress-archive copy copy-item del move move-item new-item out-file rd remove-item ren rename-item robocopy set-content tee-object",
  cloud: "atlas aws az azcopy borg bq doctl doppler firebase fly flyctl gcloud gh glab gsutil hcloud heroku ibmcloud linode-cli mc neon neonctl netlify npm oci pnpm pscale railway rclone remove-az* remove-cfnstack remove-ddbtable remove-ec2instance remove-rdsdb* remove-s3bucket remove-vm s3cmd scw supabase turso vault vercel wrangler",
  containers: "docker docker-compose nerdctl podman podman-compose",
  databases: "bq bun bzip2 clickhouse clickhouse-client cockroach cqlsh createdb curl deno dropdb duckdb etcdctl gzip http https influx invoke-sqlcmd kafka-topics kafka-topics.sh keydb-cli litecli mariadb mariadb-admin mariadb-dump mongo mongorestore mongosh mycli mysql mysqladmin mysqldump mysqlsh node nodejs perl pg_dropcluster pg_dump pgcli php prisma psql py pypy pypy3 python python2* python3* rabbitmqctl redis-cli ruby snowsql sqlcmd sqlite sqlite3 sqlplus trino ts-node tsx turso usql valkey-cli wrangler xh xz zstd",
  disks: "badblocks blkdiscard btrfs cfdisk clear-disk cryptsetup diskpart diskutil fdisk format format-volume gdisk hdparm initialize-disk lvreduce lvremove mdadm mkdosfs mke2fs mkfs* mkntfs mkswap newfs* nvme nwipe parted pvcreate pvremove remove-partition remove-storagepool remove-virtualdisk scrub sfdisk sgdisk tmutil vgremove vssadmin wbadmin wipefs wmic wsl zfs zpool",
  infrastructure: "amplify argocd aws-cdk azd cdk cdktf copilot eksctl flux helm helmfile k kops kubeadm kubectl oc pulumi sam serverless sls sst terraform terragrunt tofu vagrant virsh",
  machine: "bcdedit crontab deluser halt init kill killall killall5 launchctl loginctl osascript pkill poweroff reboot reg restart-computer shutdown stop-computer stop-process systemctl taskkill telinit userdel",
  migrations: "alembic artisan atlas cargo console dbmate diesel django django-admin dotnet dotnet-ef drizzle-kit drop-database drush flask flyway goose gradle gradlew knex liquibase manage.py migrate mikro-orm mix mvn mvnw node php prisma py pypy pypy3 python python2* python3* rails rake sail sequelize sequelize-cli sqlx supabase symfony typeorm* wp",
  permissions: "cacls chattr chgrp chmod chown icacls setfacl takeown",
  syncs: "aws gcloud gsutil rclone",
};
