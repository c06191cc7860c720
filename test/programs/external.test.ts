import { describe, expect, test } from "bun:test";
import { effectsOf } from "../../src/programs/index.ts";
import { readCommands } from "../../src/shell/read.ts";

async function harmsOf(text) {
  const { commands } = await readCommands(text, "bash", { cwd: "/work/shop", home: "/home/ada", env: { USER: "ada" } });
  return (await Promise.all(commands.map(effectsOf))).flat().filter(({ kind }) => kind === "harm");
}

const lines = (text) => text.trim().split(/\n\s*/);

const HARMFUL = {
  machine: `
    sudo mkfs.ext4 -F /dev/nvme0n1p2
    wipefs --all /dev/sda
    sgdisk --zap-all /dev/sda
    parted -s /dev/sdb mklabel gpt
    diskutil eraseDisk APFS Empty disk2
    format D: /q
    printf 'select disk 0\\nclean\\n' | diskpart
    zfs destroy -r tank/data
    lvremove -f vg/data
    shutdown
    shutdown -h now
    sudo systemctl reboot
    init 0
    kill -9 -1
    crontab -r
    chmod -R 777 /
    chmod 000 /etc/passwd
    chmod -R a+rwx ~
    chmod 777 ~/.ssh
    cd /usr && chown -R ada *
    icacls 'C:\\Windows' /grant Everyone:F /t`,
  database: `
    psql -h db -c 'select 1; DROP TABLE IF EXISTS users, orders CASCADE'
    psql --command='drop schema public cascade'
    mysql -e"TRUNCATE orders" shop
    sqlite3 app.db 'DELETE FROM users;'
    docker compose exec db psql -c 'DROP DATABASE shop'
    psql <<< 'BEGIN; TRUNCATE users; COMMIT;'
    psql -c 'DELETE FROM users RETURNING id'
    dropdb -U postgres shop
    mysqladmin -u root drop shop
    mongosh shop --eval 'db.dropDatabase()'
    mongosh --eval 'db.users.deleteMany({})'
    redis-cli -h cache -n 2 FLUSHDB
    curl -X DELETE localhost:9200/products
    npx prisma migrate reset --force
    bundle exec rails db:drop db:create
    python manage.py flush --noinput
    php artisan db:wipe
    alembic downgrade base
    mix ecto.reset
    dotnet ef database drop -f
    ./gradlew flywayClean
    supabase db reset --linked`,
  infrastructure: `
    terraform -chdir=infra destroy
    tofu apply -destroy -auto-approve
    pulumi destroy --yes
    npx cdk destroy --all
    kubectl --context prod delete namespace shop
    kubectl delete pods --all -n shop
    kubectl delete pvc data --dry-run=none
    helm -n shop uninstall api
    docker volume prune -f
    docker compose -f dev.yml down -v
    docker -l debug volume rm data
    docker compose --progress plain down -vt 1
    docker compose down --volumes=true
    docker system prune -af --volumes
    aws --profile prod s3 rm s3://assets --recursive
    aws ec2 terminate-instances --instance-ids i-1
    aws rds delete-db-instance --db-instance-identifier shop
    gcloud sql instances delete shop
    gsutil -m rm -r gs://assets
    az group delete -n shop --yes
    gh repo delete ada/shop --yes
    gh api -X DELETE repos/ada/shop
    heroku pg:reset DATABASE_URL
    fly apps destroy shop`,
};

const HARMLESS = `
  mkfs.ext4 -F /tmp/disk.img
  wipefs /dev/sda
  fdisk -l /dev/sda
  parted /dev/sda print
  diskutil list
  zfs destroy -nv tank/data
  shutdown -c
  shutdown --help
  systemctl restart nginx
  kill -1 4321
  kill -9 -4321
  crontab -l
  chmod -R 755 ./scripts /var/www/shop
  chmod 700 ~/.ssh
  chown -R ada ~/.npm /usr/local/lib/node_modules
  icacls 'C:\\Windows'
  psql -c "SELECT 'a; DROP TABLE users' -- ; DROP TABLE users"
  psql -c 'DELETE FROM users WHERE id = 3'
  psql -c 'BEGIN; DROP TABLE users; ROLLBACK'
  psql -c 'CREATE TEMP TABLE t (a int); DROP TABLE t'
  psql -c 'DROP DATABASE IF EXISTS shop_test'
  mysql -e 'SELECT TRUNCATE(1.5, 0)'
  sqlite3 :memory: 'DROP TABLE users'
  mongosh --eval 'db.logs.deleteMany({ old: true })'
  redis-cli get flushall
  prisma db push
  RAILS_ENV=test rails db:reset
  php artisan migrate:fresh --env=testing
  php artisan help migrate:fresh
  alembic downgrade -1
  terraform plan -destroy
  terraform destroy -help
  pulumi destroy --preview-only
  kubectl delete pod api-1
  kubectl delete namespace shop --dry-run=client
  kubectl auth can-i delete namespaces
  docker compose down
  docker image prune -f
  aws s3 rm s3://assets --recursive --dryrun
  aws s3 rm s3://assets/old.txt
  aws ec2 terminate-instances help
  gcloud compute instances list
  az group show -n delete
  gh issue create --title 'repo delete fails'`;

describe.each(Object.entries(HARMFUL))("harm of the kind %s", (area, commands) => {
  test.each(lines(commands))("%s", async (text) => expect((await harmsOf(text))[0]?.area).toBe(area));
});

test.each(lines(HARMLESS))("no harm: %s", async (text) => expect(await harmsOf(text)).toEqual([]));

test("a wiped disk is a catastrophe, while a restart is the user's to decide", async () => {
  const harms = await harmsOf("mkfs.xfs /dev/sdb; reboot");
  expect(harms.map(({ catastrophe }) => catastrophe)).toEqual([true, undefined]);
});

test("SQL in a heredoc is read, and what it drops is named", async () => {
  const harms = await harmsOf('psql <<SQL\n\\c shop\nDROP TABLE "users";\nTRUNCATE TABLE a, b;\nSQL');
  expect(harms.map(({ what }) => what)).toEqual([
    "drop the table users",
    "delete every row of a",
    "delete every row of b",
  ]);
});
