import { PYTHON } from "../../shell/program-names.ts";
import type { Program } from "../program.ts";
import { type Action, programsFor } from "./actions.ts";

const what = "wipe the database's tables and their data";
const TEST_ENVIRONMENT = /(?:_ENV=|--env(?:ironment)?[= ]|(?:^| )-e )test(?:ing)?(?: |$)/;

const LARAVEL: Action = { verb: /(?:^| )(?:migrate:(?:fresh|refresh|reset)|db:wipe)(?: |$)/, what };
const DOCTRINE: Action = {
  verb: /(?:^| )(?:doctrine:(?:database|schema):drop|d:[ds]:d)\b/,
  given: /--force|(?:^| )-f\b/,
  what,
};
const DJANGO = "(?:flush|reset_db|reset_schema|migrate \\S+ zero)(?: |$)";

export const programs: readonly Program[] = programsFor(
  {
    area: "database",
    instead: "Apply a forward migration, or run this against the test database.",
    unless: TEST_ENVIRONMENT,
  },
  [
    {
      names: "prisma",
      actions: [
        { verb: /^migrate reset\b/, what },
        { verb: /^db push\b/, given: /--force-reset|--accept-data-loss/, what },
      ],
    },
    { names: "php artisan sail console symfony", actions: [LARAVEL, DOCTRINE] },
    {
      names: "rails rake",
      actions: [
        {
          verb: /(?:^| )db:(?:drop|reset|purge|truncate_all|migrate:reset|schema:load|structure:load|seed:replant)\b/,
          what,
        },
        { verb: /db:migrate VERSION=0$/, what },
      ],
    },
    { names: PYTHON, actions: [{ verb: new RegExp(`^\\S*manage\\.py ${DJANGO}`), what }] },
    { names: "manage.py django-admin django", actions: [{ verb: new RegExp(`^${DJANGO}`), what }] },
    { names: "alembic flask", actions: [{ verb: /(?:^| )downgrade base$/, what }] },
    {
      names: "mix",
      actions: [
        { verb: /(?:^| )ecto\.(?:drop|reset)\b/, what },
        { verb: /^ecto\.rollback/, given: /--all/, what },
      ],
    },
    { names: "sequelize sequelize-cli", actions: [{ verb: /^db:(?:drop|migrate:undo:all)\b/, what }] },
    {
      names: "typeorm* mikro-orm",
      actions: [{ verb: /(?:^| )(?:schema:(?:drop|fresh)|migration:fresh)\b/, what }],
    },
    { names: "knex", actions: [{ verb: /migrate:rollback/, given: /--all/, what }] },
    { names: "node", actions: [{ verb: /^ace (?:migration:(?:fresh|refresh|reset)|db:(?:wipe|truncate))\b/, what }] },
    { names: "drizzle-kit", actions: [{ verb: /^push/, given: /--force/, what }] },
    { names: "supabase", actions: [{ verb: /^db reset\b/, what }] },
    { names: "dotnet dotnet-ef", actions: [{ verb: /^(?:ef )?database (?:drop|update 0)(?: |$)/, what }] },
    { names: "drop-database", actions: [{ what }] },
    { names: "flyway", actions: [{ verb: /(?:^| )clean\b/, what }] },
    { names: "liquibase", actions: [{ verb: /(?:^| )drop-?all\b/i, what }] },
    { names: "mvn mvnw gradle gradlew", actions: [{ verb: /(?:^|[ :])(?:flyway:?clean|liquibase:dropAll)\b/i, what }] },
    { names: "diesel sqlx cargo", actions: [{ verb: /^(?:sqlx )?(?:database|db) (?:drop|reset)\b/, what }] },
    {
      names: "goose dbmate migrate",
      actions: [
        { verb: /(?:^| )(?:reset|drop|down-to 0)$/, what },
        { verb: /(?:^| )down$/, given: /-all\b/, what },
      ],
    },
    { names: "atlas", actions: [{ verb: /^schema clean\b/, what }] },
    { names: "wp", actions: [{ verb: /^(?:db (?:drop|reset|clean)|site empty)\b/, what }] },
    { names: "drush", actions: [{ verb: /(?:^| )sql[:-]drop\b/, what }] },
  ],
);
